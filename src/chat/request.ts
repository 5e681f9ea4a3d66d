// The log's projection for the model. It depends only on the log, and an entry's message only on what came
// before it or on a compaction, so each request extends the one before.
import { clipMiddle } from '../fs/text'
import { isReadOnly, MODES, type ModeName } from '../modes/table'
import type { Attachment, EntryOf, LogEntry, ToolCall } from './entry'
import type { Message } from './message'
import { livePlan, planToMarkdown } from './plan'
import { givenRules } from './rules'

const CLIPPED_CHARACTERS = 3000

export const INTERRUPTED =
  'Interrupted before it returned. It may or may not have taken effect: check before you repeat it.'

export function toMessages(entries: readonly LogEntry[]): Message[] {
  const { start, recap, trimming, superseded } = compactionOf(entries)
  const messages: Message[] = recap ? [{ role: 'user', text: recap }] : []
  const results = new Map<string, Message>()
  let calls: readonly ToolCall[] = []
  let notes: string[] = []
  let mode: ModeName | undefined

  // Providers reject a call that its result does not follow at once.
  const answerCalls = () => {
    for (const { id } of calls) {
      messages.push(results.get(id) ?? { role: 'tool', callId: id, text: INTERRUPTED, isError: true })
    }
    calls = []
    results.clear()
  }

  entries.forEach((entry, position) => {
    const isSent = position >= start
    if (entry.type === 'user') {
      if (mode && mode !== entry.mode) notes.push(switchNote(mode, entry.mode))
      answerCalls()
      if (isSent) messages.push(userMessage(entry, notes, trimming(position)))
      ;[mode, notes] = [entry.mode, []]
    } else if (entry.type === 'assistant' && isSent && (entry.text || entry.calls.length > 0)) {
      answerCalls()
      messages.push(assistantMessage(entry, trimming(position)))
      calls = entry.calls
    } else if (entry.type === 'result' && isSent) {
      results.set(entry.callId, resultMessage(entry, trimming(position), superseded.has(entry.callId)))
    } else if (entry.type === 'undo' || entry.type === 'redo' || entry.type === 'review') {
      notes.push(...historyNote(entry))
    } else if (entry.type === 'end' && entry.outcome.kind === 'stopped') {
      notes.push('The user stopped the last turn before it was finished.')
    } else if (entry.type === 'plan-edited') {
      notes = notes.filter((note) => !note.startsWith(PLAN_EDITED))
      notes.push(`${PLAN_EDITED}\n${planToMarkdown(entry.plan)}`)
    }
  })
  answerCalls()
  return messages
}

const PLAN_EDITED = 'The user edited the plan, which now reads:'

function switchNote(from: ModeName, to: ModeName): string {
  const lifted = isReadOnly(from) && !isReadOnly(to) ? ' Earlier refusals no longer apply.' : ''
  return `With this message the mode changed from ${MODES[from].label} to ${MODES[to].label}.${lifted}`
}

function userMessage(entry: EntryOf<'user'>, notes: string[], trimming: number): Message {
  // A plan that is sent to be built is in the text already.
  const told = entry.builds ? notes.filter((note) => !note.startsWith(PLAN_EDITED)) : notes
  const parts = [
    entry.text,
    ...attached(entry.context, trimming),
    ...told.map((note) => `<note>${note}</note>`),
  ]
  return { role: 'user', text: parts.join('\n\n'), images: trimming < 3 ? entry.images : undefined }
}

function assistantMessage(
  { text, reasoning, calls, model, echo }: EntryOf<'assistant'>,
  trimming: number,
): Message {
  const sent = calls.map((call) => ({ ...call, args: sendableArgs(call, trimming) }))
  return { role: 'assistant', text, reasoning, calls: sent, model, echo }
}

const wellFormed = new WeakMap<ToolCall, string>()

/** Some servers parse old calls, and reject the whole request over one that was cut short. */
function sendableArgs(call: ToolCall, trimming: number): string {
  if (!wellFormed.has(call))
    wellFormed.set(call, parseArgs(call.args) && call.args.includes('{') ? call.args : '{}')
  const args = wellFormed.get(call)!
  if (trimming < 3 || args.length <= CLIPPED_CHARACTERS) return args
  return JSON.stringify(parseArgs(args), (_, value: unknown) =>
    typeof value === 'string' ? clipMiddle(value, 200) : value,
  )
}

/** Undefined unless they are a JSON object. Models write `null` both for no arguments and for one left out. */
export function parseArgs(written: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(written.trim() || '{}', (_, it: unknown) => it ?? undefined) ?? {}
    return typeof value === 'object' && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined
  } catch {
    return undefined
  }
}

function resultMessage(result: EntryOf<'result'>, trimming: number, isSuperseded: boolean): Message {
  const isLong = result.text.length > 300
  let text = trimming >= 1 ? clipMiddle(result.text, CLIPPED_CHARACTERS) : result.text
  if (isLong && trimming >= 2 && isSuperseded) text = '[Left out: the file was read again or changed later.]'
  else if (isLong && trimming >= 3) text = '[Left out to save room. Call the tool again if you need it.]'
  return {
    role: 'tool',
    callId: result.callId,
    text: [text, ...attached(result.context, trimming)].join('\n\n'),
    isError: result.status !== 'ok',
    images: trimming < 3 ? result.images : undefined,
  }
}

function attached(attachments: Iterable<Attachment> | undefined, trimming: number): string[] {
  return [...(attachments ?? [])].flatMap(({ kind, label, text }) => {
    if (kind !== 'rules' && trimming >= 3) return []
    const body = kind !== 'rules' && trimming >= 1 ? clipMiddle(text, CLIPPED_CHARACTERS) : text
    const tag = kind === 'rules' ? 'project-rules' : kind
    return `<${tag} name=${JSON.stringify(label)}>\n${body.replaceAll(`</${tag}>`, `<\\/${tag}>`)}\n</${tag}>`
  })
}

interface CompactionEffect {
  /** The position of the first entry that is sent as itself. */
  start: number
  /** What stands in for those before it. */
  recap: string | undefined
  /** How many of the first three steps apply at a position. */
  trimming(position: number): number
  /** The ids of reads whose file was read again or changed. */
  superseded: Set<string>
}

function compactionOf(entries: readonly LogEntry[]): CompactionEffect {
  const effect: CompactionEffect = { start: 0, recap: undefined, trimming: () => 0, superseded: new Set() }
  const last = entries.findLastIndex((entry) => entry.type === 'compaction')
  if (last === -1) return effect

  const positions = new Map(entries.map((entry, position) => [entry.id, position]))
  /** For each of the first three steps, the last position that it covers. */
  const reach = [-1, -1, -1]
  let summarised: { summary: string; at: number } | undefined
  for (const [at, entry] of entries.entries()) {
    if (entry.type !== 'compaction') continue
    const through = positions.get(entry.through) ?? -1
    for (let step = 0; step < Math.min(3, entry.steps); step++) reach[step] = Math.max(reach[step]!, through)
    if (entry.summary !== undefined)
      [effect.start, summarised] = [through + 1, { summary: entry.summary, at }]
  }
  return {
    start: effect.start,
    recap: summarised && recapOf(entries.slice(0, summarised.at), effect.start, summarised.summary),
    trimming: (position) => reach.filter((through) => position <= through).length,
    superseded: supersededReads(entries.slice(0, last)),
  }
}

/** A summary may leave anything out, so the rules, the live plan and the latest request are repeated whole. */
function recapOf(entries: readonly LogEntry[], start: number, summary: string): string {
  const plan = livePlan(entries)
  const position = entries.findLastIndex((entry) => entry.type === 'user')
  const request = entries[position]
  const isCovered = request?.type === 'user' && position < start
  return [
    `The earlier part of this chat has been summarised to save room.\n<summary>\n${summary}\n</summary>`,
    ...attached(givenRules(entries.slice(0, start)).values(), 0),
    plan &&
      `The plan being built, with [x] on the steps that are done:\n${planToMarkdown(plan.plan, plan.done)}`,
    isCovered && !(plan && request.builds) && `The user's latest request:\n${request.text}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

function supersededReads(entries: readonly LogEntry[]): Set<string> {
  const calls = new Map(
    entries.flatMap((it) => (it.type === 'assistant' ? it.calls : [])).map((it) => [it.id, it]),
  )
  const superseded = new Set<string>()
  const later = new Set<string>()
  for (const entry of entries.toReversed()) {
    if (entry.type !== 'result') continue
    const call = calls.get(entry.callId)
    if (call?.name === 'read_file') {
      // Another range of the same file is no substitute, so a read is known by its arguments.
      if ([call.args, ...Object.keys(entry.seen ?? {})].some((key) => later.has(key))) superseded.add(call.id)
      later.add(call.args)
    }
    for (const { path } of entry.changes ?? []) later.add(path)
  }
  return superseded
}

function historyNote(entry: EntryOf<'undo' | 'redo' | 'review'>): string[] {
  if (entry.type === 'review' && entry.changes.length === 0) return []
  const isBack = entry.type === 'undo' || (entry.type === 'review' && entry.verdict === 'rejected')
  const part = entry.type === 'review' && entry.hunk ? 'part of ' : ''
  const paths = clipMiddle(entry.paths.join(', '), 1000)
  return [`The user ${isBack ? 'undid' : 'restored'} ${part}an earlier turn's changes to ${paths}.`]
}
