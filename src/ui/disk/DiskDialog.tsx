import { createSignal, Match, onSettled, Show, Switch } from 'solid-js'
import { messageOf, plural } from '../../fs/text'
import type { Remote } from '../../protocol/rpc'
import type { DiskApi, DiskDecision, DiskItem, LeftOut } from '../../protocol/workspace'
import { Paged } from '../chat/Fold'
import { Button } from '../kit/Button'
import { Dialog, DialogActions } from '../kit/Dialog'
import { Notice } from '../kit/Notice'
import { Progress } from '../kit/Progress'
import { attempt, toast } from '../kit/toast'
import { useProject } from '../project-context'
import { FileCard } from '../review/FileCard'
import { LoadedDiff } from '../review/LoadedDiff'
import { bothTexts, diffableText, storedText } from '../review/texts'
import { createJob, JobProgress } from '../storage/job'
import { mayWriteTo, pickFolder } from './folder-access'

type Action = DiskDecision['action']

const isConflict = ({ state }: DiskItem) => state === 'changed' || state === 'foreign'

export default function DiskDialog(props: {
  disk: Remote<DiskApi>
  linkedFolder(): Promise<FileSystemDirectoryHandle | undefined>
  onClose(): void
}) {
  const project = useProject()
  const job = createJob()
  const [name, setName] = createSignal<string>()
  const [choices, setChoices] = createSignal<ReadonlyMap<string, Action | undefined>>(new Map())
  const [failures, setFailures] = createSignal<LeftOut[]>([])
  /** Undefined while the folder is being compared, so that nothing is saved by an outdated review. */
  const [review, setReview] = createSignal<{ items?: DiskItem[]; error?: string }>()
  let latest = 0

  async function compare() {
    const request = ++latest
    setReview()
    const outcome = await reviewFolder().then(
      (found) => ({ items: found }),
      (error: unknown) => ({ error: messageOf(error) }),
    )
    if (request === latest) setReview(outcome)
  }
  onSettled(() => void compare())

  async function reviewFolder() {
    const folder = await props.linkedFolder()
    if (!folder) return undefined
    setName(folder.name)
    setChoices(new Map())
    if (!(await mayWriteTo(folder)))
      throw new Error(
        `The browser does not let Latch write to ${folder.name}. Choose the folder again to allow it.`,
      )
    await project.desk.flush()
    return props.disk.review(project.id)
  }

  const items = () => review()?.items
  const shown = () =>
    (items() ?? [])
      .filter(({ state }) => state !== 'same')
      .sort((a, b) => Number(isConflict(b)) - Number(isConflict(a)))
  const decisions = () =>
    (items() ?? []).flatMap((item): DiskDecision[] => {
      const action = item.state === 'ready' || item.state === 'same' ? 'save' : choices().get(item.path)
      return action ? [{ ...item, action }] : []
    })
  const count = () => decisions().filter(({ state }) => state !== 'same').length

  async function choose() {
    await props.disk.link(project.id, await pickFolder('readwrite'))
    await compare()
  }

  const save = () =>
    job.run(async (onProgress, signal) => {
      const [saving, isAll] = [count(), count() === shown().length]
      const failed = setFailures(await props.disk.save(project.id, decisions(), onProgress, signal))
      if (failed.length > 0 || signal.aborted) return void compare()
      toast(`Saved ${plural(saving, 'file')} to ${name()}.${isAll ? '' : ' The rest were left as they are.'}`)
      props.onClose()
    })

  return (
    <Dialog
      title={name() ? `Save to ${name()}` : 'Save to a folder'}
      size={shown().length > 0 ? 'wide' : undefined}
      onClose={props.onClose}
    >
      <Show when={failures().length > 0}>
        <Notice tone="danger">
          <Paged each={failures()}>
            {({ path, reason }) => (
              <p>
                {path} was not saved. {reason}
              </p>
            )}
          </Paged>
        </Notice>
      </Show>
      <Switch>
        <Match when={review()?.error}>{(error) => <Notice tone="danger">{error()}</Notice>}</Match>
        <Match when={!review()}>
          <Progress label="Comparing with the folder" />
        </Match>
        <Match when={!items()}>
          <p>
            Choose the folder that this project came from, or an empty one. You will see what would change
            before anything is written.
          </p>
        </Match>
        <Match when={shown().length === 0}>
          <p>The folder has every change that was made in Latch.</p>
        </Match>
        <Match when={items()}>
          <Show when={shown().filter(isConflict).length}>
            {(conflicts) => (
              <Notice tone="warning">
                {plural(conflicts(), 'file')} changed outside Latch too. The folder's lines are marked −,
                Latch's +.
              </Notice>
            )}
          </Show>
          <Paged each={shown()}>
            {(item) => (
              <Item
                item={item}
                read={() => props.disk.read(project.id, item.path)}
                onChoice={(action) => setChoices(new Map(choices()).set(item.path, action))}
              />
            )}
          </Paged>
        </Match>
      </Switch>
      <JobProgress job={job} />
      <DialogActions>
        <Button
          variant={name() ? 'secondary' : 'primary'}
          disabled={job.isRunning() || !project.writable()}
          onClick={() => void attempt(choose)}
        >
          {name() ? 'Choose another folder' : 'Choose the folder'}
        </Button>
        <Show when={shown().length > 0}>
          <Button variant="primary" disabled={job.isRunning() || count() === 0} onClick={() => void save()}>
            Save {plural(count(), 'file')}
          </Button>
        </Show>
      </DialogActions>
    </Dialog>
  )
}

function statusOf({ state, ours, onDisk }: DiskItem): string {
  if (state === 'blocked') return 'Cannot be written there'
  if (state === 'foreign') return 'Latch never imported the file that is there'
  if (state === 'changed')
    return onDisk ? (ours ? 'Changed in both' : 'Deleted in Latch, changed outside') : 'Deleted outside'
  return ours ? (onDisk ? 'Changed' : 'New') : 'Deleted'
}

function Item(props: {
  item: DiskItem
  read(): Promise<Uint8Array | undefined>
  onChoice(action: Action | undefined): void
}) {
  const { files } = useProject().access
  const { item } = props
  const texts = async () =>
    bothTexts(diffableText((await props.read()) ?? new Uint8Array()), await storedText(files, item.ours))
  return (
    <FileCard
      path={item.path}
      open={isConflict(item)}
      action={
        <>
          <small>{statusOf(item)}</small>
          <Show when={isConflict(item)}>
            <select
              aria-label={`Resolve ${item.path}`}
              onChange={(event) => props.onChoice((event.currentTarget.value as Action | '') || undefined)}
            >
              <option value="">Leave both as they are</option>
              <option value="take">Take the folder's version</option>
              <Show when={item.state === 'changed' && item.ours}>
                <option value="save">Write Latch's version</option>
              </Show>
            </select>
          </Show>
        </>
      }
    >
      <LoadedDiff path={item.path} load={texts} />
    </FileCard>
  )
}
