import type { EntryOf, LogEntry, ToolCall } from './entry'

/** The entries that count, once rewinds are followed. Every projection starts from these. */
export function liveEntries(log: readonly LogEntry[]): readonly LogEntry[] {
  if (!log.some((entry) => entry.type === 'rewind')) return log
  const positions = new Map(log.map((entry, position) => [entry.id, position]))
  const live: LogEntry[] = []
  for (let position = log.length - 1; position >= 0; position--) {
    const entry = log[position]!
    if (entry.type !== 'rewind') live.push(entry)
    // A head never lies ahead, but a log may come from a file.
    else position = Math.min(position, (positions.get(entry.head ?? '') ?? -1) + 1)
  }
  return live.reverse()
}

/** The message whose turn has not ended. */
export function openTurn(entries: readonly LogEntry[]): EntryOf<'user'> | undefined {
  const last = entries.findLast((entry) => entry.type === 'user' || entry.type === 'end')
  return last?.type === 'user' ? last : undefined
}

/** The calls of the last reply that have no result. */
export function unansweredCalls(entries: readonly LogEntry[]): ToolCall[] {
  const position = entries.findLastIndex((entry) => entry.type === 'assistant')
  const reply = entries[position]
  if (reply?.type !== 'assistant') return []
  const answered = new Set(entries.slice(position).map((entry) => entry.type === 'result' && entry.callId))
  return reply.calls.filter((call) => !answered.has(call.id))
}

/** For each file that the model has read or written, the hash of the content that it knows. */
export function seenFiles(entries: readonly LogEntry[]): Map<string, string> {
  // What compaction has blanked, the model no longer knows.
  const blanked = entries.findLast((entry) => entry.type === 'compaction' && entry.steps >= 3)
  const start = blanked?.type === 'compaction' ? entries.findIndex(({ id }) => id === blanked.through) + 1 : 0
  const records = entries.slice(start).flatMap((entry) => {
    if (entry.type === 'user') return entry.context?.map((attachment) => attachment.seen) ?? []
    return entry.type === 'result' ? [entry.seen] : []
  })
  return new Map(records.flatMap((seen) => Object.entries(seen ?? {})))
}
