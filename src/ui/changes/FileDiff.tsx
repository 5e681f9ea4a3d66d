import { EditorView } from '@codemirror/view'
import FilePen from '@lucide/solid/icons/file-pen'
import {
  createDeferred,
  createEffect,
  createMemo,
  onCleanup,
  Show,
  untrack,
  type ParentProps,
} from 'solid-js'
import type { Comparison, HunkAction, HunkRange } from '../../protocol/git'
import { IconButton } from '../kit/Button'
import { DiffView } from '../kit/DiffView'
import { Empty } from '../kit/Empty'
import { loadLanguage } from '../kit/syntax'
import { toast } from '../kit/toast'
import { useProject } from '../project-context'
import type { GitActions } from './actions'
import styles from './Changes.module.css'
import { compared, hasHugeHunk, mergeViewState } from './merge-view'

const HUNK_LABELS: Record<HunkAction, string> = {
  stage: 'Stage hunk',
  unstage: 'Unstage hunk',
  revert: 'Revert hunk',
}

export function FileHeader(props: ParentProps<{ path: string }>) {
  const project = useProject()
  return (
    <div class={styles.fileHeader}>
      <code class="truncate">{props.path}</code>
      <span class={styles.spacer} />
      {props.children}
      <Show when={project.tree().get(props.path)?.hash}>
        <IconButton
          size="small"
          icon={FilePen}
          label="Open in the editor"
          onClick={() => project.desk.openFile(props.path)}
        />
      </Show>
    </div>
  )
}

/** Shows one file: make a new one for another. */
export function FileDiff(props: { path: string; comparison: Comparison; actions: GitActions }) {
  const project = useProject()
  const { git, files } = project.access
  const offered: HunkAction[] =
    props.comparison === 'unstaged' ? ['stage', 'revert'] : props.comparison === 'staged' ? ['unstage'] : []
  const loaded = createDeferred(
    () => {
      // A commit's diff never changes.
      if (offered[0]) project.revision()
      return Promise.all([git.versions(props.path, props.comparison), loadLanguage({ path: props.path })])
    },
    { loadingValue: undefined },
  )
  const versions = () => loaded()?.[0]
  const text = createMemo(
    () => {
      const found = versions()
      return found?.kind === 'text' ? found : undefined
    },
    { equals: (a, b) => a?.version === b?.version },
  )
  // With its version, so that a hunk is applied only to the texts that it was seen in.
  const diff = createDeferred(
    () => {
      const sides = text()
      return (
        sides && compared(sides.before, sides.after).then((found) => ({ ...found, version: sides.version }))
      )
    },
    { loadingValue: undefined },
  )
  const note = () => {
    const found = versions()
    return found?.kind === 'note' && found.note
  }

  async function apply(action: HunkAction, version: string, range: HunkRange) {
    const { path } = props
    await project.desk.flush()
    const before = await files.read(path)
    await git.applyHunk(action, path, version, range)
    if (action !== 'revert') return
    const expect = (await files.read(path))?.entry.hash ?? null
    const run = () => files.apply([{ path, content: before?.entry ?? null, expect }])
    toast(`Reverted a hunk of ${path}.`, { action: { label: 'Put it back', run } })
  }

  const state = createMemo(() => {
    const sides = diff()
    if (!sides) return undefined
    const buttons = offered.map((action) => ({
      label: HUNK_LABELS[action],
      run: (range: HunkRange) => void props.actions.guard(() => apply(action, sides.version, range)),
    }))
    return mergeViewState(sides, `Diff of ${props.path}`, buttons, untrack(() => loaded()?.[1]) ?? [])
  })
  const isPaged = createMemo(() => Boolean(state() && hasHugeHunk(state()!)))

  const view = new EditorView()
  onCleanup(() => view.destroy())
  createEffect(
    () => !isPaged() && state(),
    (shown) => {
      if (!shown) return
      const { scrollTop } = view.scrollDOM
      view.setState(shown)
      view.scrollDOM.scrollTop = scrollTop
    },
  )

  return (
    <>
      <FileHeader path={props.path}>
        <Show when={isPaged() && text() && offered[0]}>
          <small>Too large to take by hunk</small>
        </Show>
      </FileHeader>
      <div class={styles.diff} hidden={!text() || !state() || isPaged()}>
        {view.dom}
      </div>
      <Show when={isPaged() && text()}>
        {(sides) => (
          <div class={styles.pagedDiff} tabindex={0}>
            <DiffView path={props.path} before={sides().before} after={sides().after} />
          </div>
        )}
      </Show>
      <Show when={note()}>{(why) => <Empty title="No lines to compare">{why()}</Empty>}</Show>
    </>
  )
}
