import { Show } from 'solid-js'
import type { AutomationProposal } from '../../chat/card'
import type { Automations } from '../../protocol/automations'
import cards from '../chat/cards/cards.module.css'
import { Button } from '../kit/Button'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import { Terms } from './Terms'

export default function ProposalCard(props: {
  id: string
  proposal: AutomationProposal
  automations: Automations
}) {
  const project = useProject()
  const isAccepted = () => props.automations.list().some(({ id }) => id === props.id)
  return (
    <div class={cards.card} role="group" aria-label="Proposed automation">
      <div class={cards.heading}>
        <h3>{props.proposal.title}</h3>
        <span class={cards.badge} data-tone={isAccepted() ? 'success' : undefined}>
          {isAccepted() ? 'Accepted' : 'Proposed'}
        </span>
      </div>
      <Terms of={props.proposal} />
      <Show when={!isAccepted()}>
        <div class={cards.buttons}>
          <Button
            variant="primary"
            disabled={!project.writable()}
            onClick={() => void attempt(() => props.automations.accept(props.id, props.proposal))}
          >
            Accept automation
          </Button>
          <small>Each run costs a turn, and never goes beyond the mode on screen.</small>
        </div>
      </Show>
    </div>
  )
}
