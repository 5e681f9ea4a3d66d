import { mergeText, type Labels } from '../fs/merge-text'
import { dirname } from '../fs/path'
import { isBinary } from '../fs/text'
import type { Conflict } from './index-state'

import { readBlob } from './objects'
import { withRenames } from './renames'
import type { Repository } from './repository'
import {
  diffTrees,
  editTree,
  fileAt,
  isRegular,
  itemAt,
  sameItem,
  sortByPath,
  type Item,
  type ItemEdit,
} from './trees'

export interface MergedTree {
  /** A conflicted file is in it as the user should find it: with markers, where it is text. */
  tree: string
  conflicts: Conflict[]
  /** The files that both sides had changed. */
  combined: string[]
}

type Sides = Record<'base' | 'ours' | 'theirs', string>

export async function mergeTrees(repo: Repository, given: Sides, labels: Labels): Promise<MergedTree> {
  const { sides, disputed } = await followRenames(repo, given)
  const edits: ItemEdit[] = []
  const conflicts = new Map(disputed.map((conflict) => [conflict.path, conflict]))
  const combined: string[] = []
  for (const { path, before: base, after: theirs } of await diffTrees(repo, sides.base, sides.theirs)) {
    const ours = await fileAt(repo, sides.ours, path)
    if (sameItem(ours, theirs)) continue
    if (sameItem(ours, base)) {
      edits.push({ path, after: theirs })
      continue
    }
    const { item, isClean } = await mergeFile(repo, { path, base, ours, theirs }, labels)
    edits.push({ path, after: item })
    if (ours && theirs) combined.push(path)
    if (!isClean) conflicts.set(path, { path, base, ours, theirs })
  }
  const tree = await applyWithoutClashes(repo, sides.ours, edits)
  return { tree, conflicts: sortByPath([...conflicts.values()]), combined }
}

/** Makes each side's renames in the other two trees, so that an edit follows its file. */
async function followRenames(
  repo: Repository,
  given: Sides,
): Promise<{ sides: Sides; disputed: Conflict[] }> {
  const sides = { ...given }
  const disputed: Conflict[] = []
  for (const [side, other] of [['ours', 'theirs'] as const, ['theirs', 'ours'] as const]) {
    const moves: Record<'base' | 'other', ItemEdit[]> = { base: [], other: [] }
    const move = (from: string, path: string, after: Item | undefined) => [
      { path: from, after: undefined },
      { path, after },
    ]
    for (const { path, before, after, rename } of await withRenames(
      repo,
      await diffTrees(repo, given.base, given[side]),
    )) {
      if (!rename || (await itemAt(repo, given[other], path))) continue
      const kept = await fileAt(repo, given[other], rename.from)
      // The other side deleted the file, or gave it another name.
      if (!kept) disputed.push({ path, base: before, [side]: after })
      else {
        moves.base.push(...move(rename.from, path, before))
        moves.other.push(...move(rename.from, path, kept))
      }
    }
    sides.base = await applyWithoutClashes(repo, sides.base, moves.base)
    sides[other] = await applyWithoutClashes(repo, sides[other], moves.other)
  }
  return { sides, disputed }
}

/** In a tree the later edit would win, and the other side's files would silently go. */
async function applyWithoutClashes(
  repo: Repository,
  tree: string,
  edits: readonly ItemEdit[],
): Promise<string> {
  const cleared = await editTree(
    repo,
    tree,
    edits.filter(({ after }) => !after),
  )
  const additions = edits.filter(({ after }) => after)
  for (const { path } of additions) {
    let clash = (await itemAt(repo, cleared, path))?.mode === 'folder' ? path : undefined
    for (let folder = dirname(path); folder && !clash; folder = dirname(folder)) {
      if (await fileAt(repo, cleared, folder)) clash = folder
    }
    if (clash)
      throw new Error(`${clash} is a file on one side and a folder on the other. Rename one of them first.`)
  }
  return editTree(repo, cleared, additions)
}

async function mergeFile(
  repo: Repository,
  { base, ours, theirs }: Conflict,
  labels: Labels,
): Promise<{ item: Item | undefined; isClean: boolean }> {
  if (!ours || !theirs || !isRegular(ours) || !isRegular(theirs))
    return { item: ours ?? theirs, isClean: false }
  const mode = ours.mode === base?.mode ? theirs.mode : ours.mode
  if (ours.id === base?.id) return { item: { mode, id: theirs.id }, isClean: true }
  if (theirs.id === base?.id || theirs.id === ours.id) return { item: { mode, id: ours.id }, isClean: true }

  const read = async (item: Item | undefined) =>
    isRegular(item) ? readBlob(repo, item!.id) : new Uint8Array()
  const versions = await Promise.all([read(ours), read(base), read(theirs)])
  if (versions.some(isBinary)) return { item: ours, isClean: false }
  const { bytes, isClean } = mergeText(versions, labels)
  return { item: { mode, id: await repo.files.blobs.put(bytes) }, isClean }
}
