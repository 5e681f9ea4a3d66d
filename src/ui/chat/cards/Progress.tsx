import { createMemo, Show } from 'solid-js'
import type { ChecklistItem } from '../../../chat/card'
import { latestChecklist } from '../../../chat/view'
import { useChat } from '../chat-context'
import { Fold } from '../Fold'
import styles from './cards.module.css'
import { ClosePlan } from './PlanCard'
import { Checklist } from './Reports'

/** Keeps in view the steps of the plan that is being built, or else the running turn's checklist. */
export function Progress() {
  const chat = useChat()
  const building = createMemo(() => chat.plans().findLast(({ status }) => status === 'building'))
  const items = createMemo((): ChecklistItem[] => {
    const state = building()
    if (state)
      return state.plan.steps.map(({ title }, index) => ({ text: title, done: state.done.has(index) }))
    if (!chat.conversation.turn()) return []
    const rows = chat.rows()
    return latestChecklist(rows.slice(rows.findLastIndex(({ kind }) => kind === 'message')))?.items ?? []
  })
  return (
    <Show when={items().length > 0}>
      <div class={styles.progress} role="group" aria-label="Progress">
        <Fold
          summary={
            <>
              <b>
                {items().filter(({ done }) => done).length} of {items().length} done
              </b>
              <span class="truncate">{items().find(({ done }) => !done)?.text}</span>
            </>
          }
        >
          <Checklist items={items()} />
        </Fold>
        <Show when={building()}>{(state) => <ClosePlan id={state().id} />}</Show>
      </div>
    </Show>
  )
}
