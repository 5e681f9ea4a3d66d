import { isInGitDir, joinPath } from '../fs/path'
import { Conversion } from './conversion'
import { isIgnored, repositoryRules, rulesInside, type IgnoreRules } from './ignore-rules'
import { readIndex, type Conflict, type Index } from './index-state'
import { readHead, type Head } from './refs'
import { visible, type Repository } from './repository'
import {
  diffTrees,
  editTree,
  folderId,
  readTree,
  sameItem,
  sortByPath,
  type Item,
  type ItemChange,
} from './trees'

export interface WorkingChanges {
  /** Of tracked files. */
  unstaged: ItemChange[]
  untracked: ItemChange[]
  /** An ignored folder appears once, with a slash at its end. */
  ignored: { path: string }[]
}

export interface Status extends WorkingChanges {
  head: Head
  index: Index
  staged: ItemChange[]
  conflicts: Conflict[]
}

/** Hidden files are left out, and a conflicted path is only in `conflicts`. */
export async function readStatus(repo: Repository): Promise<Status> {
  const [head, index] = await Promise.all([readHead(repo), readIndex(repo)])
  const { unstaged, untracked, ignored } = await compareWorkingFiles(repo, index.tree)
  const conflicted = new Set(index.conflicts.map(({ path }) => path))
  const settled = (changes: ItemChange[]) => changes.filter(({ path }) => !conflicted.has(path))
  return {
    head,
    index,
    staged: settled(visible(repo, await diffTrees(repo, head.tree, index.tree))),
    unstaged: settled(unstaged),
    untracked: settled(untracked),
    ignored,
    conflicts: visible(repo, index.conflicts),
  }
}

/** A file's hash is its blob's id, so no file is read unless its line ends may need converting. */
export async function compareWorkingFiles(repo: Repository, tree: string): Promise<WorkingChanges> {
  const conversion = new Conversion(repo)
  const found: WorkingChanges = { unstaged: [], untracked: [], ignored: [] }

  /** Inside an ignored folder there are no `outer` rules: only tracked files count. */
  async function visit(
    folder: string,
    id: string | undefined,
    outer: IgnoreRules | undefined,
  ): Promise<void> {
    const tracked = await readTree(repo, id)
    const rules = outer && (await rulesInside(repo, folder, outer))
    const present = new Map(repo.files.tree.children(folder))

    for (const [name, entry] of present) {
      const item = tracked.get(name)
      const isFolder = entry.mode === 'folder'
      if (item?.id === entry.hash && item.mode === entry.mode) continue
      if (item?.mode === 'submodule' && isFolder) continue
      const path = joinPath(folder, name)
      const isTracked = item !== undefined && (item.mode === 'folder') === isFolder
      if (item && !isTracked) await reportMissing(path, item)
      const isLeftOut = (isFolder || !isTracked) && (!rules || isIgnored(rules, path, isFolder))

      if (isLeftOut && !isTracked) {
        if (!isInGitDir(path)) found.ignored.push({ path: isFolder ? `${path}/` : path })
      } else if (isFolder) {
        await visit(path, folderId(item), isLeftOut ? undefined : rules)
      } else {
        const before = isTracked ? item : undefined
        const after = await conversion.toItem(path, entry, before)
        if (!sameItem(before, after)) found[before ? 'unstaged' : 'untracked'].push({ path, before, after })
      }
    }
    for (const [name, item] of tracked)
      if (!present.has(name)) await reportMissing(joinPath(folder, name), item)
  }

  async function reportMissing(path: string, item: Item): Promise<void> {
    if (item.mode === 'folder') await visit(path, item.id, undefined)
    else if (item.mode !== 'submodule') found.unstaged.push({ path, before: item, after: undefined })
  }

  await visit('', tree, await repositoryRules(repo))
  const tidy = <Value extends { path: string }>(values: Value[]) => sortByPath(visible(repo, values))
  return { unstaged: tidy(found.unstaged), untracked: tidy(found.untracked), ignored: tidy(found.ignored) }
}

/** The working files as a tree. */
export async function workingTree(repo: Repository, files: 'tracked' | 'all'): Promise<string> {
  const { tree } = await readIndex(repo)
  const { unstaged, untracked } = await compareWorkingFiles(repo, tree)
  return editTree(repo, tree, files === 'all' ? [...unstaged, ...untracked] : unstaged)
}
