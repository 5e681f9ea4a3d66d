// What the compactions in a log come to. The agent decides on them; `toMessages` applies them.
import type { LogEntry } from './entry'
import { openTurn } from './log'

/** The steps of compaction, cheapest first. Each includes those before it. */
export const STEP = { clip: 1, dropSuperseded: 2, blank: 3, summariseOldTurns: 4, keepTail: 5 } as const

export interface Compacted {
  /** The position of the first entry that is sent as itself. */
  start: number
  /** What stands in for those before it, and the position of the entry that has it. */
  summary: { text: string; position: number } | undefined
  /** The last of the first three steps that applies at a position, or 0. */
  stepAt(position: number): number
  /** The ids of reads whose file was read again or changed. */
  superseded: ReadonlySet<string>
  /** The message that was being answered at the last compaction. No tool could fetch its images again. */
  request: LogEntry | undefined
}

const UNCOMPACTED: Compacted = {
  start: 0,
  summary: undefined,
  stepAt: () => 0,
  superseded: new Set(),
  request: undefined,
}

export function compactedIn(entries: readonly LogEntry[]): Compacted {
  const last = entries.findLastIndex((entry) => entry.type === 'compaction')
  if (last === -1) return UNCOMPACTED

  const positions = new Map(entries.map((entry, position) => [entry.id, position]))
  const compactions = entries.flatMap((entry, position) =>
    entry.type === 'compaction' ? { ...entry, position, end: (positions.get(entry.through) ?? -1) + 1 } : [],
  )
  const endOf = (step: number) => Math.max(0, ...compactions.map((it) => (it.steps >= step ? it.end : 0)))
  const ends = [STEP.clip, STEP.dropSuperseded, STEP.blank].map(endOf)
  const summarising = compactions.findLast(({ summary }) => summary !== undefined)
  const before = entries.slice(0, last)
  return {
    start: summarising?.end ?? 0,
    summary: summarising && { text: summarising.summary!, position: summarising.position },
    stepAt: (position) => ends.filter((end) => position < end).length,
    superseded: supersededReads(before),
    request: openTurn(before),
  }
}

function supersededReads(entries: readonly LogEntry[]): Set<string> {
  const calls = entries.flatMap((entry) => (entry.type === 'assistant' ? entry.calls : []))
  const reads = new Map(calls.filter(({ name }) => name === 'read_file').map((call) => [call.id, call]))
  const superseded = new Set<string>()
  // Another range of the same file is no substitute, so a read is known by its arguments.
  const readLater = new Set<string>()
  const changedLater = new Set<string>()
  for (const entry of entries.toReversed()) {
    if (entry.type !== 'result') continue
    const read = reads.get(entry.callId)
    if (read) {
      const hasChanged = Object.keys(entry.seen ?? {}).some((path) => changedLater.has(path))
      if (hasChanged || readLater.has(read.args)) superseded.add(read.id)
      readLater.add(read.args)
    }
    for (const { path } of entry.changes ?? []) changedLater.add(path)
  }
  return superseded
}
