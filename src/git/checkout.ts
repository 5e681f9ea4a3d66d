import type { Write } from '../fs/change'
import { FOLDER } from '../fs/entry'
import { checkFileSize, checkProjectSize } from '../fs/limits'
import { basename, isInGitDir } from '../fs/path'
import { Conversion } from './conversion'
import { editIndex, readIndex } from './index-state'
import { readBlob } from './objects'
import { visible, type Repository } from './repository'
import { workingTree } from './status'
import { diffTrees, fileAt, sameItem, type Item, type ItemEdit } from './trees'

const READ_AT_ONCE = 32

/** Takes the index and the working files from one tree to another, keeping uncommitted work or refusing. */
export async function switchTree(repo: Repository, from: string, to: string, action: string): Promise<void> {
  const index = await readIndex(repo)
  if (index.conflicts.length > 0) throw new Error('you need to resolve your current conflicts first')
  const conversion = new Conversion(repo)
  const edits: ItemEdit[] = []
  const inTheWay: string[] = []
  for (const { path, before, after } of await diffTrees(repo, from, to)) {
    const staged = await fileAt(repo, index.tree, path)
    if (sameItem(staged, after)) continue
    if (repo.hides?.(path))
      throw new Error(`This ${action} would change a secret file, so only the user can do it.`)
    const entry = repo.files.tree.get(path)
    const working = entry?.hash ? await conversion.toItem(path, entry, staged) : staged
    // Unlike git, this protects an ignored file as well.
    if (!sameItem(staged, before) || !(sameItem(working, before) || sameItem(working, after)))
      inTheWay.push(path)
    edits.push({ path, after })
  }
  if (inTheWay.length > 0) throw localChangesError(inTheWay, action)
  await writeWorkingFiles(repo, edits)
  await editIndex(repo, edits)
}

export const localChangesError = (paths: readonly string[], action: string): Error =>
  new Error(
    `Your local changes to the following files would be overwritten by ${action}:\n\t${paths.join('\n\t')}\n` +
      'Please commit your changes or stash them first.',
  )

type Chosen = (path: string) => boolean

/** Makes the chosen paths of the index what they are in `tree`. */
export async function resetIndex(
  repo: Repository,
  tree: string,
  isChosen: Chosen = () => true,
): Promise<void> {
  const edits = await editsTowards(repo, (await readIndex(repo)).tree, tree, isChosen)
  await editIndex(repo, edits)
}

/** Makes the chosen working files what they are in `tree`, whatever they hold now. */
export async function resetFiles(
  repo: Repository,
  tree: string,
  isChosen: Chosen = () => true,
): Promise<void> {
  await writeWorkingFiles(repo, await editsTowards(repo, await workingTree(repo, 'tracked'), tree, isChosen))
}

async function editsTowards(
  repo: Repository,
  from: string,
  to: string,
  isChosen: Chosen,
): Promise<ItemEdit[]> {
  const edits = new Map<string, ItemEdit>((await diffTrees(repo, from, to)).map((edit) => [edit.path, edit]))
  for (const { path } of (await readIndex(repo)).conflicts)
    edits.set(path, { path, after: await fileAt(repo, to, path) })
  return visible(repo, [...edits.values()]).filter(({ path }) => isChosen(path))
}

/** Two groups, since the attributes decide how the rest is written. */
export const attributesFirst = (edits: readonly ItemEdit[]): ItemEdit[][] =>
  [true, false].map((isFirst) =>
    edits.filter(({ path }) => (basename(path) === '.gitattributes') === isFirst),
  )

/** Makes the working files match, whatever they hold now. */
export async function writeWorkingFiles(repo: Repository, edits: readonly ItemEdit[]): Promise<void> {
  const { files } = repo
  // A submodule's folder may hold the user's files, which stay.
  const removals = edits.filter(({ after }) => !after).map(({ path }) => ({ path, content: null }))
  await files.apply(removals)

  for (const group of attributesFirst(edits)) {
    const conversion = new Conversion(repo)
    const additions = group.filter(({ after }) => after)
    const writes: Write[] = []
    let size = 0
    for (let done = 0; done < additions.length; done += READ_AT_ONCE) {
      const batch = additions.slice(done, done + READ_AT_ONCE)
      for (const write of await Promise.all(
        batch.map(({ path, after }) => toWrite(repo, conversion, path, after!)),
      )) {
        size += write.content instanceof Uint8Array ? write.content.length : 0
        checkProjectSize(writes.push(write), size)
      }
    }
    await files.apply(writes)
  }
}

async function toWrite(
  repo: Repository,
  conversion: Conversion,
  path: string,
  { mode, id }: Item,
): Promise<Write> {
  checkPath(path)
  if (mode === 'submodule' || mode === 'folder') return { path, content: FOLDER }
  const blob = await readBlob(repo, id)
  checkFileSize(path, blob.length)
  const bytes = mode === 'symlink' ? blob : await conversion.toWorking(path, blob)
  const isStored = bytes === blob && repo.files.blobs.has(id)
  return isStored ? { path, content: { mode, hash: id, size: blob.length } } : { path, content: bytes, mode }
}

/** A tree comes from someone else, and the project may be exported to a disk. */
function checkPath(path: string): void {
  if (isInGitDir(path.replaceAll('\\', '/')) || /(^|[/\\])\.{0,2}([/\\]|$)/.test(path)) {
    throw new Error(
      `The repository holds the unsafe path ${JSON.stringify(path)}, so it was not checked out.`,
    )
  }
}
