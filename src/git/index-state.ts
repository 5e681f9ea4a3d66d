import { readGitFile, writeGitFiles, type Repository } from './repository'
import { editTree, EMPTY_TREE, type Item, type ItemEdit } from './trees'

/**
 * Git's index file lists every path, so each `git add` would store all of them again. Here the index is
 * a tree, and staging or committing costs what changed. Import and export translate: see index-file.ts.
 */
export const INDEX_STATE = 'latch-index'

export interface Conflict {
  path: string
  base?: Item
  ours?: Item
  theirs?: Item
}

export interface Index {
  /** A conflicted path has our side here. */
  tree: string
  conflicts: Conflict[]
}

export async function readIndex(repo: Repository): Promise<Index> {
  const text = await readGitFile(repo, INDEX_STATE)
  return text ? (JSON.parse(text) as Index) : { tree: EMPTY_TREE, conflicts: [] }
}

export const writeIndex = (repo: Repository, index: Index): Promise<void> =>
  writeGitFiles(repo, { [INDEX_STATE]: JSON.stringify(index) })

/** A conflict is resolved by putting anything at its path. */
export async function editIndex(repo: Repository, edits: readonly ItemEdit[]): Promise<void> {
  const { tree, conflicts } = await readIndex(repo)
  const edited = new Set(edits.map(({ path }) => path))
  await writeIndex(repo, {
    tree: await editTree(repo, tree, edits),
    conflicts: conflicts.filter(({ path }) => !edited.has(path)),
  })
}
