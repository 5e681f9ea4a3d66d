import { createMemo, createSignal, For, Show, untrack } from 'solid-js'
import type { EntryOf } from '../../chat/entry'
import type { FileVerdict, Verdict } from '../../chat/history'
import type { Change } from '../../fs/change'
import { plural } from '../../fs/text'
import { Paged } from '../chat/Fold'
import { Button } from '../kit/Button'
import { Dialog, DialogActions } from '../kit/Dialog'
import { diffs } from '../kit/diff-thread'
import { DiffPages, DiffView } from '../kit/DiffView'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import { FileCard } from './FileCard'
import type { History } from './history'
import { hunksOf, type ReviewHunk } from './hunks'
import { LoadedDiff } from './LoadedDiff'
import styles from './review.module.css'
import { textsOf, type Texts } from './texts'

const OPEN_AT_ONCE = 5
const OPEN: FileVerdict = { whole: 'open', hunks: new Map() }

const loadHunks = async (change: Change, run: number, { before, after }: Texts): Promise<ReviewHunk[]> =>
  hunksOf(change, run, await diffs.pagedHunks(before, after))

export default function ReviewDialog(props: {
  end: EntryOf<'end'>
  verdicts: ReadonlyMap<string, FileVerdict>
  history: History
  onClose(): void
}) {
  const { files } = useProject().access
  // A turn that has ended never changes.
  const end = untrack(() => props.end)
  const { history } = props
  const runs = Map.groupBy(end.receipt.entries(), ([, { path }]) => path)
  const verdictOn = (path: string) => props.verdicts.get(path) ?? OPEN
  const open = createMemo(() => [...runs.keys()].filter((path) => verdictOn(path).whole === 'open'))

  async function acceptRest() {
    if (await history.judgeFiles(end.turn, open(), 'accepted')) props.onClose()
  }

  /** A file with an accepted hunk loses only its other hunks. */
  async function rejectRest() {
    const isSplit = (path: string) => [...verdictOn(path).hunks.values()].includes('accepted')
    const [split, whole] = [open().filter(isSplit), open().filter((path) => !isSplit(path))]
    for (const [run, change] of split.flatMap((path) => runs.get(path)!)) {
      const texts = await textsOf(files, change)
      for (const hunk of texts ? await loadHunks(change, run, texts) : []) {
        const isOpen = (verdictOn(change.path).hunks.get(hunk.key) ?? 'open') === 'open'
        if (isOpen && !(await history.judgeHunk(end.turn, hunk, 'rejected'))) return
      }
    }
    if (split.length > 0) await history.judgeFiles(end.turn, split, 'accepted')
    if (whole.length === 0 || (await history.judgeFiles(end.turn, whole, 'rejected'))) props.onClose()
  }

  return (
    <Dialog title="Review changes" size="wide" onClose={props.onClose}>
      <p class={styles.lead}>
        The turn changed {plural(runs.size, 'file')}. Rejecting takes a change back, and keeps your own edits
        around it.
      </p>
      <Paged each={[...runs]}>
        {([path, changes], index) => (
          <FileCard
            path={path}
            open={index() < OPEN_AT_ONCE}
            action={
              <Judge
                subject={path}
                verdict={verdictOn(path).whole}
                judge={(verdict) => history.judgeFiles(end.turn, [path], verdict)}
                enabled={history.canAct()}
              />
            }
          >
            <For each={changes}>
              {([run, change]) => (
                <LoadedDiff path={path} load={() => textsOf(files, change)}>
                  {(texts) => (
                    <Hunks
                      turn={end.turn}
                      change={change}
                      run={run}
                      texts={texts}
                      verdict={verdictOn(path)}
                      history={history}
                    />
                  )}
                </LoadedDiff>
              )}
            </For>
          </FileCard>
        )}
      </Paged>
      <DialogActions>
        <Show
          when={open().length > 0}
          fallback={
            <Button variant="primary" onClick={() => props.onClose()}>
              Done
            </Button>
          }
        >
          <Button disabled={!history.canAct()} onClick={() => void attempt(rejectRest)}>
            Reject the rest
          </Button>
          <Button variant="primary" disabled={!history.canAct()} onClick={() => void acceptRest()}>
            Accept the rest
          </Button>
        </Show>
      </DialogActions>
    </Dialog>
  )
}

function Hunks(props: {
  turn: string
  change: Change
  run: number
  texts: Texts
  verdict: FileVerdict
  history: History
}) {
  const { change, history, texts } = props
  const hunks = createMemo(() => loadHunks(change, props.run, texts))
  const verdictOn = ({ key }: ReviewHunk) => {
    const own = props.verdict.hunks.get(key) ?? 'open'
    return own === 'open' ? props.verdict.whole : own
  }
  return (
    <Show
      when={hunks().length > 1}
      fallback={
        <div class={styles.hunk} data-verdict={props.verdict.whole}>
          <DiffView path={change.path} {...texts} />
        </div>
      }
    >
      <Paged each={hunks()}>
        {(hunk) => (
          <div class={styles.hunk} data-verdict={verdictOn(hunk)}>
            <header>
              <small>Line {hunk.line}</small>
              <Show when={props.verdict.whole !== 'rejected'}>
                <Judge
                  subject={`line ${hunk.line} of ${change.path}`}
                  verdict={verdictOn(hunk)}
                  judge={(verdict) => history.judgeHunk(props.turn, hunk, verdict)}
                  enabled={history.canAct()}
                />
              </Show>
            </header>
            <DiffPages path={change.path} diff={hunk.diff} />
          </div>
        )}
      </Paged>
    </Show>
  )
}

/** The last button stays in place and enabled, so that the keyboard's focus survives every verdict. */
function Judge(props: {
  subject: string
  verdict: Verdict
  enabled: boolean
  judge(verdict: Verdict): Promise<boolean>
}) {
  let last!: HTMLButtonElement
  const [isWorking, setWorking] = createSignal(false)
  const verb = () => (props.verdict === 'rejected' ? 'Restore' : 'Reject')
  async function judge(verdict: Verdict) {
    setWorking(true)
    last.focus()
    await props.judge(verdict)
    setWorking(false)
  }
  return (
    <span class={styles.judge}>
      <Show
        when={props.verdict === 'open'}
        fallback={
          <b data-verdict={props.verdict}>{props.verdict === 'accepted' ? 'Accepted' : 'Rejected'}</b>
        }
      >
        <Button
          size="small"
          aria-label={`Accept ${props.subject}`}
          disabled={!props.enabled}
          onClick={() => void judge('accepted')}
        >
          Accept
        </Button>
      </Show>
      <Button
        ref={last}
        size="small"
        aria-label={`${verb()} ${props.subject}`}
        disabled={!props.enabled && !isWorking()}
        onClick={(event) =>
          event.detail < 2 && void judge(props.verdict === 'rejected' ? 'open' : 'rejected')
        }
      >
        {verb()}
      </Button>
    </span>
  )
}
