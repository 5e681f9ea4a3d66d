import { dirname, joinPath } from '../../fs/path'
import { Tree } from '../../fs/tree'

export interface Row {
  path: string
  name: string
  isFolder: boolean
  /** From 1, as is `position`. */
  level: number
  /** These two change in place when the folder's names do. */
  position: number
  siblings: number
}

const byName = new Intl.Collator('en', { numeric: true }).compare

/** The folders above a path, nearest first, down to the root. */
export const ancestors = (path: string): string[] =>
  path ? [dirname(path), ...ancestors(dirname(path))] : []

/**
 * Lists the visible rows of one tree after another. A folder is sorted when it is first opened, and again
 * only when its names change, so saving a file costs nothing here. A row stays the same object, so it is not
 * drawn anew.
 */
export function createRowLister(): (tree: Tree, expanded: ReadonlySet<string>) => Row[] {
  const listings = new Map<string, Row[]>()
  const outdated = new Set<string>()
  let listed = Tree.empty

  function forgetChanged(tree: Tree) {
    if (listings.size === 0) return
    const shape = (of: Tree, path: string) => of.stat(path) && of.stat(path)!.mode === 'folder'
    for (const change of listed.diff(tree)) {
      for (let path = change.path; path && shape(listed, path) !== shape(tree, path); path = dirname(path)) {
        outdated.add(dirname(path))
      }
    }
  }

  function list(folder: string, level: number): Row[] {
    const known = listings.get(folder)
    if (!outdated.delete(folder) && known) return known
    const earlier = new Map(known?.map((row) => [row.name, row]))
    const rows = listed
      .children(folder)
      .map(([name, { mode }]) => ({ name, isFolder: mode === 'folder' }))
      .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName(a.name, b.name))
      .map(({ name, isFolder }, index, { length }) => {
        const same = earlier.get(name)
        const row =
          same?.isFolder === isFolder ? same : { path: joinPath(folder, name), name, isFolder, level }
        return Object.assign(row, { position: index + 1, siblings: length })
      })
    listings.set(folder, rows)
    return rows
  }

  return (tree, expanded) => {
    forgetChanged(tree)
    listed = tree
    const rows: Row[] = []
    const visit = (folder: string, level: number) => {
      for (const row of list(folder, level)) {
        rows.push(row)
        if (row.isFolder && expanded.has(row.path)) visit(row.path, level + 1)
      }
    }
    visit('', 1)
    return rows
  }
}
