import type { ParentProps } from 'solid-js'
import type { Change } from '../../../fs/change'
import { useProject } from '../../project-context'
import { LoadedDiff } from '../../review/LoadedDiff'
import { textsOf } from '../../review/texts'
import { Fold, Paged } from '../Fold'
import { Exact } from '../Verbatim'
import styles from './Log.module.css'

const OPEN_AT_ONCE = 3

/** With `open`, the first few diffs start unfolded. */
export function Changes(props: { changes: readonly Change[]; open?: boolean }) {
  const { files } = useProject().access
  return (
    <Paged each={props.changes}>
      {(change, index) => (
        <FileFold
          path={change.path}
          action={change.before ? (change.after ? 'change' : 'delete') : 'create'}
          open={props.open && index() < OPEN_AT_ONCE}
        >
          <LoadedDiff path={change.path} load={() => textsOf(files, change)} />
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
