import type { Change } from '../fs/change'
import { Tree } from '../fs/tree'
import { MAIN_COPY } from '../protocol/workspace'
import type { ChangeSet, Snapshot } from '../storage/database'

/** The volume that holds the files of `.git`. */
export const GIT_DIR = '.git'

/** The main copy as it was imported or last saved to a folder. Only its hashes count: its bytes may be gone. */
export const ON_DISK = '.disk'

interface Volume {
  tree: Tree
  files: number
  bytes: number
}

/** A project's state: a tree for each name. */
export type Volumes = ReadonlyMap<string, Volume>

const EMPTY: Volume = { tree: Tree.empty, files: 0, bytes: 0 }

/** `known` has trees to which their changes have been applied already. */
export function advance(
  current: Volumes,
  { volumes, copies = {} }: Pick<ChangeSet, 'volumes' | 'copies'>,
  known?: (name: string) => Tree,
): Volumes {
  const next = new Map(current)
  for (const [name, changes] of Object.entries(volumes))
    next.set(name, changed(current.get(name), changes, known?.(name)))
  for (const [name, source] of Object.entries(copies)) {
    if (source === null) next.delete(name)
    else next.set(name, next.get(source) ?? EMPTY)
  }
  return next
}

function changed(volume = EMPTY, changes: readonly Change[], tree = volume.tree.apply(changes)): Volume {
  let { files, bytes } = volume
  for (const { before, after } of changes) {
    files += Number(Boolean(after?.hash)) - Number(Boolean(before?.hash))
    bytes += (after?.size ?? 0) - (before?.size ?? 0)
  }
  return { tree, files, bytes }
}

/** A copy costs its difference from the main copy: in storage, and in memory when it is loaded again. */
export function toSnapshot(number: number, volumes: Volumes): Snapshot {
  const snapshot: Snapshot = { number, volumes: {}, copies: {} }
  const main = volumes.get(MAIN_COPY) ?? EMPTY
  for (const [name, { tree }] of volumes) {
    if (name === MAIN_COPY || name === GIT_DIR) snapshot.volumes[name] = tree.entries()
    else snapshot.copies[name] = main.tree.diff(tree)
  }
  return snapshot
}

export function fromSnapshot(snapshot: Snapshot): Volumes {
  const volumes = new Map<string, Volume>()
  for (const [name, entries] of Object.entries(snapshot.volumes)) {
    const changes = entries.map(([path, after]) => ({ path, before: undefined, after }))
    volumes.set(name, changed(EMPTY, changes))
  }
  for (const [name, changes] of Object.entries(snapshot.copies))
    volumes.set(name, changed(volumes.get(MAIN_COPY), changes))
  return volumes
}
