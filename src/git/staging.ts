import { concatBytes } from '../fs/entry'
import { byteLines } from '../fs/text'
import type { Comparison, HunkAction, HunkRange } from '../protocol/git'
import { Conversion, isLfsPointer } from './conversion'
import { commitNamed, parentTree } from './history'
import { editIndex, readIndex } from './index-state'
import { readBlob } from './objects'
import { readHead } from './refs'
import type { Repository } from './repository'
import { fileAt, type Item, type ItemChange, type ItemEdit } from './trees'

/** Puts working files in the index, as status found them. */
export async function stage(repo: Repository, edits: readonly ItemEdit[]): Promise<void> {
  const conversion = new Conversion(repo)
  for (const { path, after } of edits) {
    if (!after || !(await conversion.policy(path)).lfs) continue
    const bytes = await repo.files.read(path)
    if (bytes?.length && !isLfsPointer(bytes)) {
      throw new Error(`${path} belongs in Git LFS, which Latch cannot upload to. Commit it with native git.`)
    }
  }
  await editIndex(repo, edits)
}

export async function workingItem(
  repo: Repository,
  path: string,
  tracked: Item | undefined,
): Promise<Item | undefined> {
  const entry = repo.files.tree.get(path)
  return entry?.hash ? new Conversion(repo).toItem(path, entry, tracked) : undefined
}

export async function compareFile(
  repo: Repository,
  path: string,
  comparison: Comparison,
): Promise<ItemChange> {
  if (repo.hides?.(path)) return { path, before: undefined, after: undefined }
  if (typeof comparison === 'object') {
    const commit = await commitNamed(repo, comparison.commit)
    const before = await fileAt(repo, await parentTree(repo, commit), path)
    return { path, before, after: await fileAt(repo, commit.tree, path) }
  }
  const staged = await fileAt(repo, (await readIndex(repo)).tree, path)
  if (comparison === 'unstaged') return { path, before: staged, after: await workingItem(repo, path, staged) }
  return { path, before: await fileAt(repo, (await readHead(repo)).tree, path), after: staged }
}

export const versionOf = ({ before, after }: ItemChange): string => `${before?.id}..${after?.id}`

/** It splices bytes, so every other line keeps its line end and its encoding. */
export async function applyHunk(
  repo: Repository,
  action: HunkAction,
  path: string,
  version: string,
  range: HunkRange,
): Promise<void> {
  const change = await compareFile(repo, path, action === 'unstage' ? 'staged' : 'unstaged')
  if (versionOf(change) !== version) throw new Error(`${path} has changed meanwhile. Look at its diff again.`)
  const [target, source] =
    action === 'stage' ? (['before', 'after'] as const) : (['after', 'before'] as const)
  const mode = (change[target] ?? change[source])?.mode
  if (!mode) return
  const read = async (item: Item | undefined) => (item ? readBlob(repo, item.id) : new Uint8Array())
  const linesOf = (bytes: Uint8Array) => byteLines(bytes).map((line) => line.bytes)
  const splice = (into: Uint8Array, from: Uint8Array) => {
    const lines = linesOf(into)
    const taken = linesOf(from).slice(range[source].from, range[source].to)
    return concatBytes([...lines.slice(0, range[target].from), ...taken, ...lines.slice(range[target].to)])
  }

  if (action === 'revert') {
    const original = await new Conversion(repo).toWorking(path, await read(change.before))
    const bytes = splice((await repo.files.read(path)) ?? new Uint8Array(), original)
    await repo.files.apply([{ path, content: bytes.length > 0 || change.before ? bytes : null }])
  } else {
    const bytes = splice(await read(change[target]), await read(change[source]))
    const isGone = bytes.length === 0 && !change[source]
    const edit = { path, after: isGone ? undefined : { mode, id: await repo.files.blobs.put(bytes) } }
    await (action === 'stage' ? stage : editIndex)(repo, [edit])
  }
}
