import { createDeferred, createMemo, Show } from 'solid-js'
import type { Plan } from '../../chat/plan'
import type { Conversation } from '../../protocol/conversation'
import type { ModelConfig } from '../../protocol/model'
import { modelConfigs } from '../../protocol/model-settings'
import { modeOverridesSetting } from '../../protocol/settings'
import { useChat } from '../chat/chat-context'
import { useProject } from '../project-context'
import { formatDollars, formatTokens } from './spending'

interface Quote {
  tokens: number
  cost?: number
}

export function PlanCost(props: {
  plan: Plan
  quote(conversation: Conversation, plan: Plan, config: ModelConfig): Promise<Quote>
}) {
  const { settings } = useProject()
  const { conversation } = useChat()
  const subject = createMemo(() => {
    const [config] = modelConfigs(settings, settings.get(modeOverridesSetting).build)
    return !conversation.turn() && config && { plan: props.plan, config, entries: conversation.log().length }
  })
  const quote = createDeferred<Quote | undefined>(
    (last) => {
      const it = subject()
      // An estimate that cannot be made is left out. It must not stand in the way of building.
      return it ? props.quote(conversation, it.plan, it.config).catch(() => undefined) : last
    },
    { loadingValue: undefined },
  )
  const price = (cost: number | undefined) => (cost === undefined ? 'cost unknown' : formatDollars(cost))
  return (
    <Show when={quote()}>
      {(it) => (
        <small title="An estimate for the first request: Build's instructions and tools, this chat and the plan.">
          About {formatTokens(it().tokens)} tokens to send · {price(it().cost)}
        </small>
      )}
    </Show>
  )
}
