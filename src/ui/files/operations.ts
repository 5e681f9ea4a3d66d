import { invert, toWrites, type Change, type Write } from '../../fs/change'
import { FOLDER } from '../../fs/entry'
import { checkFileSize, checkProjectSize } from '../../fs/limits'
import { basename, dirname, isWithin, joinPath, workingPath } from '../../fs/path'
import { plural } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import type { OpenFiles } from '../editor/open-files'
import { confirm, prompt } from '../kit/confirm'
import { download } from '../kit/download'
import { toast } from '../kit/toast'
import type { OpenProject } from '../project-context'
import type { Picked } from './picked'

export async function downloadFile(project: OpenProject, path: string): Promise<void> {
  await project.desk.flush()
  const file = await project.access.files.read(path)
  if (!file) throw new Error(`${path} no longer exists.`)
  download(basename(path), new Blob([file.bytes as BlobPart]))
}

function freePath(tree: Tree, written: string): string {
  const path = workingPath(written)
  if (path === '' || /[/\\]$/.test(written)) throw new Error('The path needs a name at its end.')
  if (tree.stat(path)) throw new Error(`${path} already exists. Choose another name.`)
  return path
}

/** A folder goes with its last file unless it has an entry, and a user expects it to stay. */
function keepingFolder(tree: Tree, leaving: string): Write[] {
  const folder = dirname(leaving)
  return folder && tree.children(folder).length === 1 ? [{ path: folder, content: FOLDER }] : []
}

const removals = (tree: Tree, path: string): Write[] =>
  tree.entries(path).map(([at, { hash }]) => ({ path: at, content: null, expect: hash }))

/** What the user can do to files. Each is one change set. `reveal` points out where something went. */
export function fileOperations(project: OpenProject, files: OpenFiles, reveal: (path: string) => void) {
  const { desk, tree } = project
  const apply = (writes: Write[]) => project.access.files.apply(writes)

  function offerUndo(message: string, changes: Change[]) {
    toast(message, { action: { label: 'Undo', run: () => apply(toWrites(invert(changes))) } })
  }

  async function move(from: string, written: string) {
    if (workingPath(written) === from) return
    await desk.flush()
    const to = freePath(tree(), written)
    if (isWithin(to, from)) throw new Error(`${from} cannot be moved into itself.`)
    if (files.unsaved().some(({ path }) => isWithin(path, from))) {
      throw new Error(`${from} has changes that could not be saved, so it was not moved.`)
    }
    const arrivals = tree()
      .entries(from)
      .map(([path, content]) => ({ path: to + path.slice(from.length), content, expect: null }))
    const kept = isWithin(to, dirname(from)) ? [] : keepingFolder(tree(), from)
    await files.follow(from, to, () => apply([...removals(tree(), from), ...arrivals, ...kept]))
    reveal(to)
  }

  async function create(kind: 'file' | 'folder', folder: string): Promise<string | undefined> {
    let path: string | undefined
    const start = folder && `${folder}/`
    const isCreated = await prompt({
      title: `New ${kind}`,
      label: 'Path',
      value: start,
      select: [start.length, start.length],
      action: 'Create',
      async submit(written) {
        path = freePath(tree(), kind === 'folder' ? written.replace(/\/$/, '') : written)
        await apply([{ path, content: kind === 'folder' ? FOLDER : new Uint8Array(), expect: null }])
        reveal(path)
      },
    })
    return isCreated ? path : undefined
  }

  return {
    move,
    newFolder: (folder: string) => create('folder', folder),

    async newFile(folder: string) {
      const path = await create('file', folder)
      if (path) desk.openFile(path)
    },

    rename(path: string) {
      const start = path.length - basename(path).length
      const dot = path.lastIndexOf('.')
      return prompt({
        title: `Rename or move ${basename(path)}`,
        label: 'Path',
        value: path,
        select: [start, dot > start ? dot : path.length],
        action: 'Rename',
        submit: (written) => move(path, written),
      })
    },

    async remove(path: string) {
      const isFolder = tree().stat(path)?.mode === 'folder'
      const contents = isFolder ? ` and the ${plural(tree().files(path).length, 'file')} in it` : ''
      const message = `This deletes ${path}${contents}.`
      if (!(await confirm({ title: `Delete ${basename(path)}?`, message, action: 'Delete', danger: true })))
        return
      await desk.flush()
      offerUndo(`Deleted ${path}.`, await apply([...removals(tree(), path), ...keepingFolder(tree(), path)]))
    },

    async upload(folder: string, picked: Picked) {
      const target = (path: string) => workingPath(joinPath(folder, path))
      const incoming = picked.files.map(({ path, content }) => ({ path: target(path), content }))
      for (const { path, content } of incoming) checkFileSize(path, content.size)
      checkProjectSize(
        incoming.length,
        incoming.reduce((sum, { content }) => sum + content.size, 0),
      )
      const taken = incoming.filter(({ path }) => tree().stat(path))
      if (taken.length > 0) {
        const others = taken.length > 1 ? ` and ${plural(taken.length - 1, 'other file')}` : ''
        const message = `The project already has ${taken[0]!.path}${others}.`
        if (!(await confirm({ title: 'Replace files?', message, action: 'Replace', danger: true }))) return
      }
      const writes: Write[] = picked.emptyFolders.map((path) => ({ path: target(path), content: FOLDER }))
      for (const { path, content } of incoming) {
        writes.push({ path, content: new Uint8Array(await content.arrayBuffer()) })
      }
      await desk.flush()
      const leftOut = picked.leftOut.map(({ path, reason }) => ` Left out ${path}: ${reason}.`).join('')
      offerUndo(`Added ${plural(incoming.length, 'file')}.${leftOut}`, await apply(writes))
      if (writes[0]) reveal(writes[0].path)
    },
  }
}
