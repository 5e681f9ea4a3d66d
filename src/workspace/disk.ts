// Saving to a folder on disk is a three-way comparison: the project, the folder, and what Latch last saw there.
import { hashBlob, type Entry } from '../fs/entry'
import { LIMITS } from '../fs/limits'
import { basename, dirname, isInGitDir, isInNodeModules } from '../fs/path'
import { messageOf } from '../fs/text'
import type { Tree } from '../fs/tree'
import {
  MAIN_COPY,
  type DiskDecision,
  type DiskItem,
  type LeftOut,
  type Progress,
} from '../protocol/workspace'
import { saved } from '../storage/database'
import { Folder, IN_THE_WAY } from './disk-folder'
import type { Project } from './project'
import { ON_DISK } from './volumes'

const AT_ONCE = 32

async function inBatches<Item, Result>(
  items: readonly Item[],
  job: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  for (let done = 0; done < items.length; done += AT_ONCE)
    results.push(...(await Promise.all(items.slice(done, done + AT_ONCE).map(job))))
  return results
}

async function folderOf({ db, id }: Project): Promise<Folder> {
  const handle = await db.get('folders', id)
  if (!handle) throw new Error('Choose a folder for this project first.')
  const folder = new Folder(handle)
  await folder.checkPresent()
  return folder
}

/** Whatever the folder does not have counts as never saved, so an empty folder gets the whole project. */
export async function linkFolder(project: Project, handle: FileSystemDirectoryHandle): Promise<void> {
  const folder = new Folder(handle)
  const missing = await inBatches(project.tree(ON_DISK).entries(), async ([path]) =>
    (await folder.find(path)) === undefined ? [{ path, after: undefined }] : [],
  )
  await remember(project, missing.flat())
  await saved(project.db.put('folders', handle, project.id))
}

export async function reviewFolder(project: Project): Promise<DiskItem[]> {
  const folder = await folderOf(project)
  const changes = project
    .tree(ON_DISK)
    .diff(project.tree(MAIN_COPY))
    .filter(
      ({ path, before, after }) =>
        (before?.hash ?? '') !== (after?.hash ?? '') && !isInNodeModules(path) && !isInGitDir(path),
    )
  const deleted = new Set(changes.flatMap(({ path, after }) => (after?.hash ? [] : path)))

  return inBatches(changes, async ({ path, before, after }): Promise<DiskItem> => {
    const ours = after?.hash ? after : undefined
    const found = await hashOnDisk(folder, path)
    // A file that makes way for a folder of its name is deleted first.
    const onDisk = found === IN_THE_WAY && parentsOf(path).some((it) => deleted.has(it)) ? null : found
    if (onDisk === IN_THE_WAY || ours?.mode === 'symlink')
      return { path, ours, onDisk: null, state: ours ? 'blocked' : 'same' }
    if (onDisk === (ours?.hash ?? null)) return { path, ours, onDisk, state: 'same' }
    if (onDisk === (before?.hash || null)) return { path, ours, onDisk, state: 'ready' }
    return { path, ours, onDisk, state: before?.hash ? 'changed' : 'foreign' }
  })
}

export async function readFromFolder(project: Project, path: string): Promise<Uint8Array | undefined> {
  const found = await (await folderOf(project)).find(path)
  return found === undefined || found === IN_THE_WAY ? undefined : bytesOf(await found.getFile())
}

export async function saveToFolder(
  project: Project,
  decisions: readonly DiskDecision[],
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<LeftOut[]> {
  if (!project.writable) throw new Error('This project is open in another tab. Take it over to save it here.')
  const folder = await folderOf(project)
  const settled: { path: string; after: Entry | undefined }[] = []
  const failures: LeftOut[] = []
  // Deletions go first: where the disk ignores letter case, `a.ts` and its new name `A.ts` are one file.
  const inOrder = decisions.toSorted((a, b) => Number(Boolean(a.ours)) - Number(Boolean(b.ours)))
  for (const [done, decision] of inOrder.entries()) {
    if (signal.aborted) break
    onProgress({ label: 'Saving', done, total: inOrder.length })
    const { path, action } = decision
    try {
      settled.push({ path, after: await (action === 'save' ? save : take)(project, folder, decision) })
    } catch (error) {
      failures.push({ path, reason: messageOf(error) })
    }
  }
  // After a crash before this, the next review finds these files the same on both sides.
  await remember(project, settled)
  return failures
}

const CHANGED_AGAIN = 'It changed in the folder after it was reviewed.'

async function save(
  project: Project,
  folder: Folder,
  { path, ours, onDisk }: DiskDecision,
): Promise<Entry | undefined> {
  const now = await hashOnDisk(folder, path)
  if (now === (ours?.hash ?? null) || (now === IN_THE_WAY && !ours)) return ours
  if (now !== null && now !== onDisk) throw new Error(CHANGED_AGAIN)
  const lastSeen = project.tree(ON_DISK).get(path)?.hash
  if (now !== null && !lastSeen) throw new Error('Latch did not import the file that is there.')
  if (ours) await folder.write(path, await project.blobs.get(ours.hash))
  else if (now !== lastSeen) throw new Error('It was changed in the folder, so Latch does not delete it.')
  else await folder.remove(path, emptiedFolders(project.tree(MAIN_COPY), path))
  return ours
}

async function take(
  project: Project,
  folder: Folder,
  { path, ours, onDisk }: DiskDecision,
): Promise<Entry | undefined> {
  const found = await folder.find(path)
  const bytes = found === undefined || found === IN_THE_WAY ? null : await bytesOf(await found.getFile())
  if ((bytes && (await hashBlob(bytes))) !== onDisk) throw new Error(CHANGED_AGAIN)
  return project.transact(async (transaction) => {
    const files = transaction.volume(MAIN_COPY)
    await files.apply([{ path, content: bytes, expect: ours?.hash ?? null }])
    return files.tree.get(path)
  })
}

function remember(project: Project, seen: { path: string; after: Entry | undefined }[]): Promise<void> {
  return project.transact(async (transaction) => {
    const disk = transaction.volume(ON_DISK)
    // What a path has replaced, a file or a folder of files, is no longer there.
    const replaced = seen.flatMap(({ path, after }) =>
      after
        ? [
            ...parentsOf(path).filter((it) => disk.tree.get(it)?.hash),
            ...disk.tree.entries(path).map(([it]) => it),
          ]
        : [],
    )
    disk.tree = disk.tree
      .apply([...new Set(replaced)].map((path) => ({ path, after: undefined })))
      .apply(seen)
  })
}

/** Innermost first. */
const parentsOf = (path: string): string[] =>
  basename(path) === path ? [] : [dirname(path), ...parentsOf(dirname(path))]

const emptiedFolders = (tree: Tree, path: string): string[] =>
  parentsOf(path).filter((it) => tree.stat(it)?.mode !== 'folder')

const bytesOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer())

async function hashOnDisk(folder: Folder, path: string): Promise<string | null | typeof IN_THE_WAY> {
  const found = await folder.find(path)
  if (found === undefined || found === IN_THE_WAY) return found ?? null
  const file = await found.getFile()
  return file.size > LIMITS.fileBytes ? IN_THE_WAY : hashBlob(await bytesOf(file))
}
