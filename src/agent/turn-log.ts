import { newEntry, type EntryBody, type LogEntry } from '../chat/entry'
import { liveEntries, seenFiles } from '../chat/log'

/** A chat's live entries during a turn. Appending is instant; `stored` waits for the disk. */
export class TurnLog {
  readonly entries: LogEntry[]
  private seen: Map<string, string>
  private readonly callIds: Set<string>
  private readonly store: (entry: LogEntry) => Promise<void>
  private writes: Promise<unknown> = Promise.resolve()

  constructor(log: readonly LogEntry[], store: (entry: LogEntry) => Promise<void>) {
    this.entries = [...liveEntries(log)]
    this.seen = seenFiles(this.entries)
    this.callIds = new Set(
      log.flatMap((entry) => (entry.type === 'assistant' ? entry.calls : []).map(({ id }) => id)),
    )
    this.store = store
  }

  append(body: EntryBody): void {
    const entry = newEntry(body)
    this.entries.push(entry)
    if (entry.type === 'compaction') this.seen = seenFiles(this.entries)
    for (const [path, hash] of seenFiles([entry])) this.seen.set(path, hash)
    this.writes = Promise.all([this.writes, this.store(entry)])
    this.writes.catch(() => {})
  }

  /** Rejects if any entry could not be stored. */
  async stored(): Promise<void> {
    await this.writes
  }

  /** The hash of a file as the model last saw it. */
  seenHash(path: string): string | undefined {
    return this.seen.get(path)
  }

  /** Some servers number the calls of each reply from zero, and results are matched by id. */
  uniqueCallId(id: string): string {
    const unique = id && !this.callIds.has(id) ? id : `call_${crypto.randomUUID().slice(0, 8)}`
    this.callIds.add(unique)
    return unique
  }
}
