// The log as the user sees it.
import type { Change } from '../fs/change'
import { MODES, type ModeChoice } from '../modes/table'
import type { Card } from './card'
import type { EntryOf, LogEntry, MemoryChange, Outcome, ToolCall } from './entry'
import { liveEntries } from './log'

/** One thing on screen. A row never changes: when there is more to show, another takes its place. */
export type Row =
  | { kind: 'message'; entry: EntryOf<'user'> }
  /** `message` opened the turn. */
  | { kind: 'reply'; entry: EntryOf<'assistant'>; message: EntryOf<'user'> | undefined }
  | CallRow
  | EndRow
  | { kind: 'marker'; entry: EntryOf<'mode' | 'notice' | 'compaction'> }

export interface CallRow {
  kind: 'call'
  /** The reply that made the call. */
  entry: EntryOf<'assistant'>
  message: EntryOf<'user'> | undefined
  call: ToolCall
  result?: EntryOf<'result'>
}

export interface EndRow {
  kind: 'end'
  entry: EntryOf<'end'>
  message: EntryOf<'user'> | undefined
  undone: boolean
  /** The turn's changes to memory, in order. */
  remembered: MemoryChange[]
}

/** Follows a growing log at the cost of what is new. Rows that an entry does not touch keep their identity. */
export class ChatView {
  private rows: Row[] = []
  private message: EntryOf<'user'> | undefined
  /** Where the calls of the last reply start. */
  private lastCalls = 0
  private seen = 0
  private lastSeen: LogEntry | undefined

  update(log: readonly LogEntry[]): readonly Row[] {
    let added: readonly LogEntry[] = log.slice(this.seen)
    if (log[this.seen - 1] !== this.lastSeen || added.some((entry) => entry.type === 'rewind')) {
      this.rows = []
      this.lastCalls = 0
      this.message = undefined
      added = liveEntries(log)
    }
    for (const entry of added) this.add(entry)
    this.seen = log.length
    this.lastSeen = log.at(-1)
    return this.rows.slice()
  }

  private add(entry: LogEntry): void {
    const { rows, message } = this
    switch (entry.type) {
      case 'user':
        this.message = entry
        rows.push({ kind: 'message', entry })
        break
      case 'assistant':
        if (entry.text.trim() || entry.reasoning) rows.push({ kind: 'reply', entry, message })
        this.lastCalls = rows.length
        for (const call of entry.calls) rows.push({ kind: 'call', entry, message, call })
        break
      case 'result': {
        // Some providers repeat call ids, so it goes to the first open call of the last reply.
        const start = this.lastCalls
        const at =
          start +
          rows.slice(start).findIndex((it) => it.kind === 'call' && it.call.id === entry.callId && !it.result)
        const row = rows[at]
        if (at >= start && row?.kind === 'call') rows[at] = { ...row, result: entry }
        break
      }
      case 'end':
        rows.push({ kind: 'end', entry, message, undone: false, remembered: this.rememberedInTurn() })
        break
      case 'undo':
      case 'redo': {
        const at = rows.findLastIndex((it) => it.kind === 'end' && it.entry.turn === entry.turn)
        const row = rows[at]
        if (row?.kind === 'end') rows[at] = { ...row, undone: entry.type === 'undo' }
        break
      }
      case 'mode':
      case 'notice':
      case 'compaction':
        rows.push({ kind: 'marker', entry })
    }
  }

  private rememberedInTurn(): MemoryChange[] {
    const turn = this.rows.slice(this.rows.findLastIndex(({ kind }) => kind === 'message') + 1)
    return turn.flatMap((row) => (row.kind === 'call' && row.result ? rememberedBy(row.result) : []))
  }
}

function rememberedBy(entry: LogEntry): MemoryChange[] {
  if (entry.type !== 'result') return []
  if (entry.card?.kind === 'subagent') return entry.card.entries.flatMap(rememberedBy)
  return entry.remembered ? [entry.remembered] : []
}

export const describeMemoryChange = ({ title, text, shared }: MemoryChange): string =>
  `${text ? 'Saved' : 'Deleted'} the ${shared ? 'shared ' : ''}memory “${title}”`

export const rowsOf = (log: readonly LogEntry[]): readonly Row[] => new ChatView().update(log)

export const choiceLabel = (choice: ModeChoice): string => (choice === 'auto' ? 'Auto' : MODES[choice].label)

export const choiceSummary = (choice: ModeChoice): string =>
  choice === 'auto' ? 'Picks Ask, Plan or Build for each message. Never Agent.' : MODES[choice].summary

export function describeMarker(entry: EntryOf<'mode' | 'notice' | 'compaction'>): string {
  if (entry.type === 'mode') return `Switched from ${choiceLabel(entry.from)} to ${choiceLabel(entry.to)}`
  return entry.type === 'notice' ? entry.text : 'Earlier messages were compacted for the model'
}

/** Empty for a turn that simply finished. */
export function describeOutcome(outcome: Outcome): string {
  if ('message' in outcome) return outcome.message
  return { done: '', stopped: 'Stopped.', interrupted: 'Interrupted before it could finish.' }[outcome.kind]
}

/** A receipt lists a path twice if the user edited it in between. */
export const receiptPaths = (changes: readonly Change[]): string[] => [
  ...new Set(changes.map(({ path }) => path)),
]

export function latestChecklist(rows: readonly Row[]): Extract<Card, { kind: 'checklist' }> | undefined {
  const cardOf = (row: Row | undefined) => (row?.kind === 'call' ? row.result?.card : undefined)
  const card = cardOf(rows.findLast((row) => cardOf(row)?.kind === 'checklist'))
  return card?.kind === 'checklist' ? card : undefined
}

const SUBJECT_ARGUMENTS = [
  'command',
  'pattern',
  'query',
  'question',
  'url',
  'title',
  'path',
  'agent',
  'message',
]

/** What a call is about, in one line: its command, pattern or path. */
export function callSubject(call: ToolCall): string {
  const args = parseArguments(call)
  if (typeof args?.from === 'string' && typeof args.to === 'string') return `${args.from} → ${args.to}`
  if (Array.isArray(args?.edits)) {
    return [
      ...new Set(
        args.edits.flatMap((edit?: { path?: unknown }) => (typeof edit?.path === 'string' ? edit.path : [])),
      ),
    ].join(', ')
  }
  const subject = SUBJECT_ARGUMENTS.map((name) => args?.[name]).find((value) => typeof value === 'string')
  return subject?.slice(0, 200).replace(/\s+/g, ' ') ?? ''
}

/** Indented if they are JSON, and otherwise as the model wrote them. */
export function readableArguments(call: Pick<ToolCall, 'args'>): string {
  const args = parseArguments(call)
  return args ? JSON.stringify(args, undefined, 2) : call.args
}

function parseArguments({ args }: Pick<ToolCall, 'args'>): Record<string, unknown> | undefined {
  try {
    return (JSON.parse(args) as Record<string, unknown> | null) ?? undefined
  } catch {
    return undefined
  }
}

export interface Hit {
  /** The position of the row. */
  row: number
  before: string
  match: string
  after: string
}

/** The first match in each row, newest first, whatever its letter case or the form of its accents. */
export function searchRows(rows: readonly Row[], query: string): Hit[] {
  const literal = query
    .trim()
    .normalize()
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  if (literal === '') return []
  const pattern = new RegExp(literal, 'iu')
  const hits = rows.flatMap((row, position) => {
    const text = searchedText(row).normalize()
    const found = pattern.exec(text)
    if (!found) return []
    const end = found.index + found[0].length
    const before = text.slice(Math.max(0, found.index - 30), found.index)
    return [{ row: position, before, match: found[0], after: text.slice(end, end + 80) }]
  })
  return hits.reverse()
}

function searchedText(row: Row): string {
  if (row.kind === 'call') return `${row.call.name} ${row.call.args}\n${row.result?.text ?? ''}`
  if (row.kind === 'end') return describeOutcome(row.entry.outcome)
  return 'text' in row.entry ? row.entry.text : ''
}
