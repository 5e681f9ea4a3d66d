import { Show } from 'solid-js'
import type { AutomationProposal } from '../../chat/card'
import { plural } from '../../fs/text'
import { ModeLabel } from '../chat/ModeLabel'
import cards from '../chat/cards/cards.module.css'
import { Exact } from '../chat/Verbatim'

const TRIGGERS = { commit: 'On each commit', 'failed-tests': 'When tests fail', hand: 'By hand' }

export function triggerLabel(trigger: AutomationProposal['trigger']): string {
  if (trigger.on !== 'schedule') return TRIGGERS[trigger.on]
  const minutes = trigger.everyMinutes
  return `Every ${minutes % 60 === 0 ? plural(minutes / 60, 'hour') : plural(minutes, 'minute')}`
}

/** All that the user accepts: when it runs, in which mode, and the whole prompt. */
export function Terms(props: { of: AutomationProposal }) {
  return (
    <>
      <div class={cards.buttons}>
        <span>
          {triggerLabel(props.of.trigger)}
          <Show when={props.of.trigger.on === 'schedule'}>, while this project is open</Show>
        </span>
        <ModeLabel choice={props.of.mode} />
      </div>
      <div class={cards.command}>
        <Exact text={props.of.prompt} />
      </div>
    </>
  )
}
