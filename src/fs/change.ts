import { sameEntry, type Entry } from './entry'

/** One path's step from one state to another. `undefined` is "nothing there". */
export interface Change {
  readonly path: string
  readonly before: Entry | undefined
  readonly after: Entry | undefined
}

/** A request for a change. */
export interface Write {
  path: string
  /** New bytes, an entry whose bytes are already stored (or `FOLDER`), or `null` to remove the entry. */
  content: Uint8Array | Entry | null
  /** For new bytes. By default a file keeps its mode. */
  mode?: Exclude<Entry['mode'], 'folder'>
  /** The hash that the writer last saw, or `null` for "nothing there". Leave it out to overwrite. */
  expect?: string | null
}

export const invert = (changes: readonly Change[]): Change[] =>
  changes.map(({ path, before, after }) => ({ path, before: after, after: before })).reverse()

/** The net effect of changes made one after another: each path at most once. */
export function squash(changes: readonly Change[]): Change[] {
  const net = new Map<string, Change>()
  for (const change of changes) {
    const first = net.get(change.path)
    net.set(change.path, first ? { ...first, after: change.after } : change)
  }
  return [...net.values()].filter(({ before, after }) => !sameEntry(before, after))
}

/**
 * Like `squash`, for changes that others may have come between. A path appears again where someone else
 * changed it meanwhile, so that their edit is in neither diff.
 */
export function joinRuns(changes: readonly Change[]): Change[] {
  const runs: Change[] = []
  const openRuns = new Map<string, number[]>()
  for (const change of changes) {
    const positions = openRuns.get(change.path) ?? []
    openRuns.set(change.path, positions)
    const last = positions.at(-1) ?? -1
    const run = runs[last]
    if (!run || !sameEntry(run.after, change.before)) positions.push(runs.push(change) - 1)
    else {
      runs[last] = { ...run, after: change.after }
      // A run that has come to nothing no longer parts the one before it from the next.
      if (sameEntry(run.before, change.after)) positions.pop()
    }
  }
  return runs.filter(({ before, after }) => !sameEntry(before, after))
}

/** The writes that make these changes, and that fail if a path has moved on from `before`. */
export const toWrites = (changes: readonly Change[]): Write[] =>
  changes.map(({ path, before, after }) => ({ path, content: after ?? null, expect: before?.hash ?? null }))
