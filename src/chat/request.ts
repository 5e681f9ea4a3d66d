// The log's projection for the model. It depends only on the log, and an entry's message only on what came
// before it or on a compaction, so each request extends the one before.
import { clipMiddle } from '../fs/text'
import { shortenedArgs, wellFormedArgs } from './call-arguments'
import { INTERRUPTED } from './closing'
import { compactedIn, STEP, type Compacted } from './compacted'
import type { Attachment, EntryOf, LogEntry, ToolCall } from './entry'
import type { Message } from './message'
import { notesByMessage } from './notes'
import { livePlan, planToMarkdown } from './plan'
import { givenRules } from './rules'

const CLIPPED_CHARACTERS = 3000

/** Leaving out a result as short as this would save nothing. */
const SHORT_RESULT_CHARACTERS = 300

export function toMessages(entries: readonly LogEntry[]): Message[] {
  const compacted = compactedIn(entries)
  const notes = notesByMessage(entries)
  const messages = recapMessages(entries, compacted)
  const results = new Map<string, Message>()
  let calls: readonly ToolCall[] = []

  // Providers reject a call that its result does not follow at once.
  function answerCalls(): void {
    for (const { id } of calls) {
      messages.push(results.get(id) ?? { role: 'tool', callId: id, text: INTERRUPTED, isError: true })
    }
    calls = []
    results.clear()
  }

  for (let position = compacted.start; position < entries.length; position++) {
    const entry = entries[position]!
    const step = compacted.stepAt(position)
    if (entry.type === 'user') {
      answerCalls()
      messages.push(userMessage(entry, notes.get(entry.id)!, step, entry === compacted.request))
    } else if (entry.type === 'assistant' && (entry.text || entry.calls.length > 0)) {
      answerCalls()
      messages.push(assistantMessage(entry, step))
      calls = entry.calls
    } else if (entry.type === 'result') {
      results.set(entry.callId, resultMessage(entry, step, compacted.superseded.has(entry.callId)))
    }
  }
  answerCalls()
  return messages
}

function userMessage(entry: EntryOf<'user'>, notes: string[], step: number, keepsImages: boolean): Message {
  const parts = [entry.text, ...attached(entry.context, step), ...notes.map((note) => `<note>${note}</note>`)]
  const images = keepsImages || step < STEP.blank ? entry.images : undefined
  return { role: 'user', text: parts.join('\n\n'), images }
}

function assistantMessage(entry: EntryOf<'assistant'>, step: number): Message {
  const { text, reasoning, model, echo } = entry
  const calls = entry.calls.map((call) => {
    const args = wellFormedArgs(call)
    const isShortened = step >= STEP.blank && args.length > CLIPPED_CHARACTERS
    return { ...call, args: isShortened ? shortenedArgs(args) : args }
  })
  return { role: 'assistant', text, reasoning, calls, model, echo }
}

function resultMessage(result: EntryOf<'result'>, step: number, isSuperseded: boolean): Message {
  return {
    role: 'tool',
    callId: result.callId,
    text: [resultText(result.text, step, isSuperseded), ...attached(result.context, step)].join('\n\n'),
    isError: result.status !== 'ok',
    images: step < STEP.blank ? result.images : undefined,
  }
}

function resultText(text: string, step: number, isSuperseded: boolean): string {
  if (text.length <= SHORT_RESULT_CHARACTERS) return text
  if (step >= STEP.dropSuperseded && isSuperseded)
    return '[Left out: the file was read again or changed later.]'
  if (step >= STEP.blank) return '[Left out to save room. Call the tool again if you need it.]'
  return clipped(text, step)
}

const clipped = (text: string, step: number): string =>
  step >= STEP.clip ? clipMiddle(text, CLIPPED_CHARACTERS) : text

function attached(attachments: readonly Attachment[] = [], step = 0): string[] {
  return attachments.flatMap(({ kind, label, text }) => {
    if (kind === 'rules') return tagged('project-rules', label, text)
    return step >= STEP.blank ? [] : tagged(kind, label, clipped(text, step))
  })
}

const tagged = (tag: string, name: string, body: string): string =>
  `<${tag} name=${JSON.stringify(name)}>\n${body.replaceAll(`</${tag}>`, `<\\/${tag}>`)}\n</${tag}>`

/** A summary may leave anything out, so the rules, the live plan and the latest request are repeated whole. */
function recapMessages(entries: readonly LogEntry[], { start, summary, request }: Compacted): Message[] {
  if (!summary) return []
  const known = entries.slice(0, summary.position)
  const covered = entries.slice(0, start)
  const live = livePlan(known)
  const latest = known.findLast((entry) => entry.type === 'user')
  const repeated = latest && covered.includes(latest) ? latest : undefined

  const parts = [
    `The earlier part of this chat has been summarised to save room.\n<summary>\n${summary.text}\n</summary>`,
    ...attached([...givenRules(covered).values()]),
  ]
  if (live) {
    const plan = planToMarkdown(live.plan, live.done)
    parts.push(`The plan being built, with [x] on the steps that are done:\n${plan}`)
  }
  if (repeated && !(live && repeated.builds)) parts.push(`The user's latest request:\n${repeated.text}`)
  const images = repeated === request ? repeated?.images : undefined
  return [{ role: 'user', text: parts.join('\n\n'), images }]
}
