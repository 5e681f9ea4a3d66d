import { createMemo, Show } from 'solid-js'
import type { PlanState } from '../../../chat/plan'
import { useApp } from '../../app-context'
import { Button } from '../../kit/Button'
import { useChat } from '../chat-context'
import { modeColour } from '../ModeLabel'
import styles from './cards.module.css'

export function PlanBanner() {
  const { mode } = useApp()
  const chat = useChat()
  const waiting = createMemo(() => chat.plans().findLast(({ status }) => status === 'waiting'))
  const show = ({ id }: PlanState) =>
    chat.show(chat.rows().findIndex((row) => row.kind === 'call' && row.result?.id === id))
  return (
    <Show when={waiting()}>
      {(state) => (
        <div class={styles.banner} style={modeColour('plan')} role="status">
          <span class="truncate">
            {chat.staleFiles(state()).length > 0 ? 'A stale plan is waiting' : 'A plan is waiting'}
          </span>
          <Button size="small" variant="ghost" onClick={() => show(state())}>
            Show
          </Button>
          <Button
            size="small"
            disabled={!chat.canSend() || chat.editedPlan[0]() === state().id}
            onClick={() => chat.build(state())}
          >
            {mode.choice() === 'plan' ? 'Leave Plan and build' : 'Build it'}
          </Button>
        </div>
      )}
    </Show>
  )
}
