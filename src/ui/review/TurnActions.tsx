import ListChecks from '@lucide/solid/icons/list-checks'
import Redo from '@lucide/solid/icons/redo-2'
import { Portal } from '@solidjs/web'
import { createMemo, createSignal, lazy, Loading, Show } from 'solid-js'
import type { EntryOf } from '../../chat/entry'
import { isUndone, verdictsOn } from '../../chat/history'
import { useChat } from '../chat/chat-context'
import { Button } from '../kit/Button'
import { useHistory, type Replay } from './history'

const ReviewDialog = lazy(() => import('./ReviewDialog'))

/** Beside Undo turn, for a turn that changed something. */
export function TurnActions(props: { end: EntryOf<'end'>; replay: Replay }) {
  const { conversation } = useChat()
  const history = useHistory(props.replay)
  const [isOpen, setOpen] = createSignal(false)
  const undone = createMemo(() => isUndone(conversation.log(), props.end.turn))
  const verdicts = createMemo(() => verdictsOn(conversation.log(), props.end.turn))
  const hasRejected = () =>
    [...verdicts().values()].some(({ whole, hunks }) => [whole, ...hunks.values()].includes('rejected'))
  return (
    <Show
      when={!undone()}
      fallback={
        <Button
          size="small"
          icon={Redo}
          disabled={!history.canAct()}
          onClick={() => void history.redoTurn(props.end.turn)}
        >
          Redo turn
        </Button>
      }
    >
      <Show when={hasRejected()}>
        <b>Partly rejected</b>
      </Show>
      <Button size="small" icon={ListChecks} aria-label="Review changes" onClick={() => setOpen(true)}>
        Review
      </Button>
      <Show when={isOpen()}>
        <Portal>
          <Loading>
            <ReviewDialog
              end={props.end}
              verdicts={verdicts()}
              history={history}
              onClose={() => setOpen(false)}
            />
          </Loading>
        </Portal>
      </Show>
    </Show>
  )
}
