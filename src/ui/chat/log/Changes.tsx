import { createResource, ErrorBoundary, Show, Suspense, type ParentProps } from 'solid-js'
import type { Change } from '../../../fs/change'
import type { Entry } from '../../../fs/entry'
import { isBinary, messageOf, plainText } from '../../../fs/text'
import { DiffView } from '../../kit/DiffView'
import { useProject } from '../../project-context'
import { Fold, Paged } from '../Fold'
import { Exact } from '../Verbatim'
import styles from './Log.module.css'

const MAX_DIFFED_BYTES = 2_000_000
const OPEN_AT_ONCE = 3

/** With `open`, the first few diffs start unfolded. */
export function Changes(props: { changes: readonly Change[]; open?: boolean }) {
  return (
    <Paged each={props.changes}>
      {(change, index) => (
        <FileFold
          path={change.path}
          action={change.before ? (change.after ? 'change' : 'delete') : 'create'}
          open={props.open && index() < OPEN_AT_ONCE}
        >
          <StoredDiff change={change} />
        </FileFold>
      )}
    </Paged>
  )
}

const ACTION_LABELS = { create: 'new', change: 'edited', delete: 'deleted', move: 'moved' }

export function FileFold(
  props: ParentProps<{ path: string; action: keyof typeof ACTION_LABELS; open?: boolean }>,
) {
  return (
    <Fold
      open={props.open}
      summary={
        <>
          <Exact text={props.path} />
          <span class={styles.outcome} data-action={props.action}>
            {ACTION_LABELS[props.action]}
          </span>
        </>
      }
    >
      <div class={styles.diff} tabindex={0}>
        {props.children}
      </div>
    </Fold>
  )
}

export const NO_TEXT = 'There is no text to compare: this is a folder, a binary file or a very large one.'

function StoredDiff(props: { change: Change }) {
  const { files } = useProject().access

  async function textOf(entry: Entry | undefined): Promise<string | undefined> {
    if (!entry) return ''
    if (entry.mode === 'folder' || entry.size > MAX_DIFFED_BYTES) return undefined
    const [bytes] = await files.blobs([entry.hash])
    return isBinary(bytes!) ? undefined : plainText(bytes!)
  }
  const [texts] = createResource(async () => {
    const [before, after] = await Promise.all([textOf(props.change.before), textOf(props.change.after)])
    return before === undefined || after === undefined ? undefined : { before, after }
  })

  return (
    <ErrorBoundary fallback={(error) => <small>This diff could not be read. {messageOf(error)}</small>}>
      <Suspense fallback={<small>Loading the diff…</small>}>
        <Show when={texts()} fallback={<small>{NO_TEXT}</small>}>
          {(sides) => <DiffView path={props.change.path} {...sides()} />}
        </Show>
      </Suspense>
    </ErrorBoundary>
  )
}
