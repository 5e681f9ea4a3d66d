import RotateCw from '@lucide/solid/icons/rotate-cw'
import Undo from '@lucide/solid/icons/undo-2'
import { createMemo, createSignal, For, Show } from 'solid-js'
import type { EntryOf } from '../../../chat/entry'
import { describeMemoryChange, describeOutcome, receiptPaths, type EndRow } from '../../../chat/view'
import { plural } from '../../../fs/text'
import { Button } from '../../kit/Button'
import { Notice } from '../../kit/Notice'
import { attempt } from '../../kit/toast'
import { confirmOverwrite } from '../../review/confirm-overwrite'
import { PlanResult } from '../cards/PlanResult'
import { useChat } from '../chat-context'
import { Fold } from '../Fold'
import { Slot } from '../Slot'
import { Output } from '../Verbatim'
import { Changes } from './Changes'
import styles from './Log.module.css'

/** The end of a turn: how it ended, and what it changed. */
export function Receipt(props: { row: EndRow }) {
  const chat = useChat()
  const { entry, message, undone, remembered } = props.row
  const files = receiptPaths(entry.receipt).length
  const finishedPlan = createMemo(() => chat.plans().find((state) => state.finishedIn === entry.turn))
  const isLastTurn = () => chat.rows().findLast((row) => row.kind !== 'marker') === props.row
  const retry = (
    <Show when={message && isLastTurn()}>
      <Retry message={message!} />
    </Show>
  )
  return (
    <div class={styles.end} data-turn-end={entry.turn}>
      <Show when={entry.outcome.kind !== 'done' && entry.outcome.kind !== 'stopped'}>
        <Notice tone={entry.outcome.kind === 'error' ? 'danger' : 'warning'} action={retry}>
          {describeOutcome(entry.outcome)}
        </Notice>
      </Show>
      <div class={styles.receipt} data-changed={files + remembered.length > 0}>
        <div class={styles.receiptBar}>
          <Show when={entry.outcome.kind === 'stopped'}>
            <span>{describeOutcome(entry.outcome)}</span>
          </Show>
          <span>{plural(files, 'file')} changed</span>
          <Show when={undone}>
            <b>Undone</b>
          </Show>
          <Slot of={(feature) => feature.receipt} with={{ end: entry }} />
          <Show when={files > 0 && !undone}>
            <UndoTurn turn={entry.turn} />
          </Show>
        </div>
        <Changes changes={entry.receipt} />
        <For each={remembered}>
          {(change) => (
            <Fold summary={<span>{describeMemoryChange(change)}</span>}>
              <Show when={change.text}>
                <Output text={change.text} />
              </Show>
              <small>Undo turn leaves memory as it is. Change it under Settings → Memory.</small>
            </Fold>
          )}
        </For>
      </div>
      <Show when={finishedPlan()}>{(state) => <PlanResult state={state()} />}</Show>
    </div>
  )
}

function UndoTurn(props: { turn: string }) {
  const chat = useChat()
  const [isUndoing, setUndoing] = createSignal(false)

  async function undo() {
    const { turn } = props
    const result = await chat.conversation.undo(turn)
    if ('conflicts' in result && (await confirmOverwrite(result.conflicts)))
      await chat.conversation.undo(turn, { overwrite: true })
  }

  return (
    <Button
      size="small"
      icon={Undo}
      disabled={!chat.canSend() || isUndoing()}
      onClick={() => {
        setUndoing(true)
        void attempt(undo).then(() => setUndoing(false))
      }}
    >
      Undo turn
    </Button>
  )
}

/** Goes out in the mode that is chosen now, which may allow less than the failed turn's did. */
function Retry(props: { message: EntryOf<'user'> }) {
  const chat = useChat()
  function retry() {
    const { text, images, builds, id } = props.message
    const hasBegun = chat.rows().some((row) => row.kind === 'call' && row.message?.id === id)
    const again = hasBegun || builds ? { text: 'Go on from where the last turn ended.' } : { text, images }
    return chat.send({ ...again, ...chat.modeFor(builds ? again.text : text) })
  }
  return (
    <Button size="small" icon={RotateCw} disabled={!chat.canSend()} onClick={() => void attempt(retry)}>
      Retry
    </Button>
  )
}
