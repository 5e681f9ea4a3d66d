// What a chat has done to the files, worked out from its log. The log has every such change in the order
// in which it was made, including those of entries that a rewind has since hidden.
import { invert, joinRuns, type Change } from '../fs/change'
import type { EntryOf, LogEntry, Review } from './entry'
import { liveEntries } from './log'

/** What an entry did to the files. A tool's changes are in its turn's receipt. */
function effectOf(entry: LogEntry): readonly Change[] {
  if (entry.type === 'end') return entry.receipt
  return entry.type !== 'result' && 'changes' in entry ? (entry.changes ?? []) : []
}

const netEffect = (entries: readonly LogEntry[]): Change[] => joinRuns(entries.flatMap(effectOf))

const entriesAbout = (log: readonly LogEntry[], turn: string): LogEntry[] =>
  liveEntries(log).filter((entry) => 'turn' in entry && entry.turn === turn)

/** A turn's changes, less what the user has rejected of them. */
const keptChanges = (log: readonly LogEntry[], turn: string): Change[] =>
  netEffect(entriesAbout(log, turn).filter(({ type }) => type === 'end' || type === 'review'))

export const stepsToUndo = (log: readonly LogEntry[], turn: string): Change[] =>
  invert(keptChanges(log, turn))

/** Undoes the undo, which also brings back any edit that it was allowed to overwrite. */
export function stepsToRedo(log: readonly LogEntry[], turn: string): Change[] {
  const undo = entriesAbout(log, turn).findLast((entry) => entry.type === 'undo')
  // A rewind of the files marks its turns as undone, and keeps the changes in its own entry.
  return undo?.changes.length ? invert(undo.changes) : keptChanges(log, turn)
}

export const isUndone = (log: readonly LogEntry[], turn: string): boolean =>
  entriesAbout(log, turn).findLast(({ type }) => type === 'undo' || type === 'redo')?.type === 'undo'

export const stepsToReject = (log: readonly LogEntry[], turn: string, paths: ReadonlySet<string>): Change[] =>
  stepsToUndo(log, turn).filter(({ path }) => paths.has(path))

export const stepsToRestore = (
  log: readonly LogEntry[],
  turn: string,
  paths: ReadonlySet<string>,
): Change[] =>
  invert(netEffect(entriesAbout(log, turn).filter(({ type }) => type === 'review'))).filter(({ path }) =>
    paths.has(path),
  )

/** Takes back all that the chat has done to the files since a message was sent. */
export const stepsToRewind = (log: readonly LogEntry[], message: string): Change[] =>
  invert(netEffect(log.slice(log.findIndex(({ id }) => id === message))))

/** The turns from a message on whose changes still stand. */
export function standingTurns(log: readonly LogEntry[], message: string): EntryOf<'end'>[] {
  const live = liveEntries(log)
  return live
    .slice(live.findIndex(({ id }) => id === message))
    .filter((entry) => entry.type === 'end')
    .filter(({ turn, receipt }) => receipt.length > 0 && !isUndone(live, turn))
}

/** The latest rewind that has not been redone, unless the chat has gone another way since. */
export function redoableRewind(log: readonly LogEntry[]): EntryOf<'rewind'> | undefined {
  let redone = 0
  for (let position = log.length - 1; position >= 0; position--) {
    const entry = log[position]!
    if (entry.type !== 'rewind') {
      if (entry.type === 'user' || effectOf(entry).length > 0) break
    } else if (!entry.scope) redone++
    else if (redone-- === 0) return entry
  }
  return undefined
}

export type Verdict = Review['verdict']

export interface FileVerdict {
  whole: Verdict
  hunks: ReadonlyMap<string, Verdict>
}

/** By path. A file that has none is open. */
export function verdictsOn(log: readonly LogEntry[], turn: string): Map<string, FileVerdict> {
  const files = new Map<string, FileVerdict>()
  for (const entry of entriesAbout(log, turn)) {
    if (entry.type !== 'review') continue
    const { verdict, hunk } = entry
    for (const path of entry.paths) {
      const { whole = 'open', hunks = new Map<string, Verdict>() } = files.get(path) ?? {}
      // Accepting a file accepts what is left of it: a hunk that was rejected stays so.
      if (hunk === undefined)
        files.set(path, { whole: verdict, hunks: verdict === 'accepted' ? hunks : new Map() })
      else files.set(path, { whole, hunks: new Map(hunks).set(hunk, verdict) })
    }
  }
  return files
}

/** Every change that a chat can show or take back, and whose bytes must therefore stay stored. */
export const changesNamedIn = (log: readonly LogEntry[]): Change[] =>
  log.flatMap((entry) => {
    if (entry.type !== 'result') return effectOf(entry)
    const inner = entry.card?.kind === 'subagent' ? changesNamedIn(entry.card.entries) : []
    return [...(entry.changes ?? []), ...inner]
  })

export function openTurns(log: readonly LogEntry[]): string[] {
  const ended = new Set(log.flatMap((entry) => (entry.type === 'end' ? entry.turn : [])))
  return log.flatMap(({ type, id }) => (type === 'user' && !ended.has(id) ? id : []))
}
