import { createSignal } from 'solid-js'
import type { Change } from '../../fs/change'
import { plural } from '../../fs/text'
import type { Resolution } from '../../protocol/workspace'
import { Paged } from '../chat/Fold'
import { Button } from '../kit/Button'
import { DialogActions } from '../kit/Dialog'
import { Notice } from '../kit/Notice'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import { FileCard } from '../review/FileCard'
import { LoadedDiff } from '../review/LoadedDiff'
import { textsOf } from '../review/texts'

const OPEN_AT_ONCE = 3

/** `changes` lead from the main copy to the branch, in the files that both have changed. */
export function Conflicts(props: {
  changes: readonly Change[]
  merge(resolutions: ReadonlyMap<string, Resolution>): Promise<string[]>
  onCancel(): void
}) {
  const { files } = useProject().access
  const [choices, setChoices] = createSignal<ReadonlyMap<string, Resolution>>(new Map())

  async function merge() {
    const unmarked = (await props.merge(choices())).filter((path) => choices().has(path))
    if (unmarked.length > 0)
      throw new Error(`There are no lines to mark in ${unmarked.join(', ')}. Choose one version.`)
  }

  return (
    <>
      <Notice tone="warning">
        Nothing is merged yet: the main copy and the branch conflict in {plural(props.changes.length, 'file')}
        . The main copy's lines are marked −, the branch's +.
      </Notice>
      <Paged each={props.changes}>
        {(change, index) => (
          <FileCard
            path={change.path}
            open={index() < OPEN_AT_ONCE}
            action={
              <select
                aria-label={`Resolve ${change.path}`}
                value={choices().get(change.path) ?? ''}
                onChange={(event) =>
                  setChoices(new Map(choices()).set(change.path, event.currentTarget.value as Resolution))
                }
              >
                <option value="" disabled>
                  Choose…
                </option>
                <option value="keep">
                  {change.before ? "Keep the main copy's file" : 'Leave it deleted'}
                </option>
                <option value="replace">{change.after ? "Take the branch's file" : 'Delete it'}</option>
                <option value="mark" disabled={!change.before || !change.after}>
                  Keep both, with conflict markers
                </option>
              </select>
            }
          >
            <LoadedDiff path={change.path} load={() => textsOf(files, change)} />
          </FileCard>
        )}
      </Paged>
      <DialogActions>
        <Button onClick={() => props.onCancel()}>Cancel</Button>
        <Button
          variant="primary"
          disabled={props.changes.some(({ path }) => !choices().has(path))}
          onClick={() => void attempt(merge)}
        >
          Finish the merge
        </Button>
      </DialogActions>
    </>
  )
}
