import { createMemo, For, Show } from 'solid-js'
import { comparePlan, planToMarkdown, type PlanState } from '../../../chat/plan'
import { Button } from '../../kit/Button'
import { useChat } from '../chat-context'
import { MODE_ICONS } from '../ModeLabel'
import styles from './cards.module.css'
import { Paths } from './PlanCard'

const GROUPS = [
  ['asPlanned', 'Changed as planned'],
  ['untouched', 'Planned, but not changed'],
  ['unplanned', 'Changed, but not planned'],
] as const

/** A finished plan against what was really changed. */
export function PlanResult(props: { state: PlanState }) {
  const chat = useChat()
  const compared = createMemo(() => comparePlan(props.state))

  function assess() {
    const { plan } = props.state
    const actual = GROUPS.map(([group, label]) => `${label}: ${compared()[group].join(', ') || 'none'}`)
    chat.switchAndSend({
      mode: 'assess',
      text: `Assess the build of “${plan.title}” against its plan, and run its checks.`,
      context: [
        {
          kind: 'note',
          label: 'Planned against actual',
          text: [planToMarkdown(plan), ...actual].join('\n\n'),
        },
      ],
    })
  }

  return (
    <div class={styles.card} role="group" aria-label="Planned against actual">
      <h3>The plan is built</h3>
      <For each={GROUPS}>
        {([group, label]) => (
          <Show when={compared()[group].length > 0}>
            <div class={styles.section} role="group" aria-label={label}>
              <h4 class={{ [styles.warning!]: group !== 'asPlanned' }}>{label}</h4>
              <Paths paths={compared()[group]} />
            </div>
          </Show>
        )}
      </For>
      <div class={styles.buttons}>
        <Button icon={MODE_ICONS.assess} disabled={!chat.canSend()} onClick={assess}>
          Assess this build
        </Button>
      </div>
    </div>
  )
}
