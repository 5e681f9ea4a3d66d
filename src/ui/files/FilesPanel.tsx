import ChevronsDownUp from '@lucide/solid/icons/chevrons-down-up'
import Copy from '@lucide/solid/icons/copy'
import Download from '@lucide/solid/icons/download'
import FilePlus from '@lucide/solid/icons/file-plus'
import FolderPlus from '@lucide/solid/icons/folder-plus'
import Pencil from '@lucide/solid/icons/pencil'
import Trash from '@lucide/solid/icons/trash'
import Upload from '@lucide/solid/icons/upload'
import { createMemo, Show } from 'solid-js'
import type { OpenFiles } from '../editor/open-files'
import { IconButton } from '../kit/Button'
import { Empty } from '../kit/Empty'
import { Menu, type MenuItem } from '../kit/Menu'
import { attempt } from '../kit/toast'
import { useProject, type OpenProject } from '../project-context'
import type { Explorer } from './explorer'
import { FileTree, folderOf } from './FileTree'
import styles from './Files.module.css'
import { downloadFile } from './operations'

type Target = { path: string; isFolder: boolean }

function upload(explorer: Explorer, folder: string) {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
  input.onchange = () => {
    const files = Array.from(input.files ?? [], (content) => ({ path: content.name, content }))
    void attempt(() => explorer.upload(folder, { files, emptyFolders: [], leftOut: [] }))
  }
  input.click()
}

function actionsOn(project: OpenProject, explorer: Explorer, target: Target | undefined): MenuItem[] {
  const [folder, disabled] = [folderOf(target), !project.writable()]
  const adding = [
    { label: 'New file', icon: FilePlus, disabled, run: () => explorer.newFile(folder) },
    { label: 'New folder', icon: FolderPlus, disabled, run: () => explorer.newFolder(folder) },
    { label: 'Upload files', icon: Upload, disabled, run: () => upload(explorer, folder) },
  ]
  if (!target) return adding
  const { path } = target
  return [
    ...adding,
    { label: 'Copy path', icon: Copy, run: () => navigator.clipboard.writeText(path) },
    ...(target.isFolder
      ? []
      : [{ label: 'Download', icon: Download, run: () => downloadFile(project, path) }]),
    { label: 'Rename or move', icon: Pencil, detail: 'F2', disabled, run: () => explorer.rename(path) },
    { label: 'Delete', icon: Trash, detail: 'Del', danger: true, disabled, run: () => explorer.remove(path) },
  ]
}

/** The buttons above the tree. They act on the row that its cursor is on. */
export function FilesActions(props: { explorer: Explorer }) {
  const project = useProject()
  const target = (): Target | undefined => {
    const path = props.explorer.cursor()
    const entry = path && project.tree().stat(path)
    return entry ? { path, isFolder: entry.mode === 'folder' } : undefined
  }
  return (
    <>
      <IconButton
        size="small"
        icon={FilePlus}
        label="New file"
        disabled={!project.writable()}
        onClick={() => void props.explorer.newFile(folderOf(target()))}
      />
      <IconButton
        size="small"
        icon={ChevronsDownUp}
        label="Collapse folders"
        onClick={props.explorer.collapseAll}
      />
      <Menu size="small" label="File actions" items={actionsOn(project, props.explorer, target())} />
    </>
  )
}

export function FilesPanel(props: { explorer: Explorer; files: OpenFiles }) {
  const project = useProject()
  const isEmpty = createMemo(() => project.tree().children('').length === 0)
  return (
    <>
      <FileTree
        explorer={props.explorer}
        files={props.files}
        menuFor={(row) => actionsOn(project, props.explorer, row)}
      />
      <Show when={isEmpty()}>
        <div class={styles.empty}>
          <Empty title="No files yet">Create one, drop some here, or ask for them in the chat.</Empty>
        </div>
      </Show>
    </>
  )
}
