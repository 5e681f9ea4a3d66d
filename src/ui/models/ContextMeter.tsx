import { createDeferred, createMemo, Show } from 'solid-js'
import { liveEntries } from '../../chat/log'
import type { ModelConfig } from '../../protocol/model'
import { withKey } from '../../protocol/model-settings'
import { useApp } from '../app-context'
import { useChat } from '../chat/chat-context'
import { Button } from '../kit/Button'
import styles from './chat.module.css'
import { useNextModel } from './next-model'
import { chargesIn, contextUsed, formatCost, formatTokens, totalOf } from './spending'

const NEARLY_FULL_PERCENT = 80

/** How full the context is and what the chat has cost. It leads to the details. */
export function ContextMeter(props: { windowOf(config: ModelConfig): Promise<number | undefined> }) {
  const app = useApp()
  const { conversation } = useChat()
  const { model } = useNextModel()
  const used = createMemo(() => contextUsed(liveEntries(conversation.log())))
  const total = createMemo(() => totalOf(chargesIn(conversation.log())))
  const subject = createMemo(() => used() !== undefined && model())
  const lookedUp = createDeferred(
    async () => {
      const it = subject()
      return it ? props.windowOf(withKey(app.settings, it)).catch(() => undefined) : undefined
    },
    { loadingValue: undefined },
  )
  const window = () => lookedUp() ?? model()?.contextWindow

  const percent = () => {
    const [tokens, size] = [used(), window()]
    return tokens !== undefined && size ? Math.round((100 * tokens) / size) : undefined
  }
  const context = () => {
    const [tokens, size] = [used(), window()]
    return tokens === undefined ? '' : formatTokens(tokens) + (size ? ` / ${formatTokens(size)}` : ' tokens')
  }
  const cost = () => (total().cost > 0 ? formatCost(total()) : '')
  const text = () => [context(), cost()].filter(Boolean).join(' · ')

  return (
    <Show when={text()}>
      <Button
        variant="ghost"
        size="small"
        class={styles.meter}
        title="The context in use, and what this chat has cost"
        onClick={() => app.showSettings('usage')}
      >
        <Show when={percent() !== undefined}>
          <span
            class={styles.ring}
            style={{ '--used': `${percent()}%` }}
            data-full={percent()! >= NEARLY_FULL_PERCENT}
          />
        </Show>
        <span class="visually-hidden">Context: </span>
        {text()}
      </Button>
    </Show>
  )
}
