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

/** The writes that make these changes, and that fail if a path has moved on from `before`. */
export const toWrites = (changes: readonly Change[]): Write[] =>
  changes.map(({ path, before, after }) => ({ path, content: after ?? null, expect: before?.hash ?? null }))
