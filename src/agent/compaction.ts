import { newEntry, type Compaction, type LogEntry } from '../chat/entry'
import type { Message } from '../chat/message'
import { toMessages } from '../chat/request'
import { clipMiddle } from '../fs/text'
import { ContextOverflow } from '../protocol/model'
import { CHARACTERS_PER_TOKEN, tokensOfMessages } from './context-size'
import type { Turn } from './turn'

type Compacting = Pick<Turn, 'log' | 'model' | 'budget' | 'window' | 'signal'>

/** For a model whose window is unknown. */
const ASSUMED_WINDOW = 100_000

const SUMMARISE = `You summarise a coding chat so that the work can go on without it. Keep: what the user asked for, with their constraints and preferences in their own words; decisions and their reasons; the files read and changed, and what was learned from them; errors and their fixes; what is left to do. Use exact paths and names. Write terse notes, and nothing else.`

/**
 * Shortens the messages that the model is sent until they are under `target` tokens, by the cheapest step that gets there.
 * Resolves with whether it got shorter at all. The log keeps everything.
 */
export async function compact(turn: Compacting, target: number): Promise<boolean> {
  const { entries } = turn.log
  const sizeWith = (...more: Compaction[]) =>
    tokensOfMessages(toMessages([...entries, ...more.map(newEntry)]))
  const before = sizeWith()
  const step = (steps: Compaction['steps'], end: number): Compaction[] =>
    end > 0 ? [{ type: 'compaction', steps, through: entries[end - 1]!.id }] : []
  const adopt = (compactions: Compaction[]) => {
    const helps = sizeWith(...compactions) < before
    if (helps) for (const compaction of compactions) turn.log.append(compaction)
    return helps
  }

  // The model has not seen the newest results yet, so they are the last thing to be clipped.
  const newest = entries.findLastIndex(({ type }) => type === 'assistant' || type === 'user')
  const recent = startOfTail(entries, target / 3)
  const clipAll = step(1, entries.length)
  const cheap = [
    step(1, newest),
    step(2, newest),
    step(3, recent),
    step(3, newest),
    [...step(3, newest), ...clipAll],
  ]
  const enough = cheap.find((compactions) => compactions.length > 0 && sizeWith(...compactions) <= target)
  if (enough) return adopt(enough)

  const room = Math.max(200, Math.min(2000, target / 4))
  const placeholder = 'x'.repeat(room * CHARACTERS_PER_TOKEN)
  const turnStart = entries.findLastIndex(({ type }) => type === 'user')
  const oldTurns = step(4, Math.min(turnStart, recent)).filter(
    (it) => sizeWith({ ...it, summary: placeholder }) <= target,
  )
  const [cut] = [...oldTurns, ...step(5, newest)]
  if (!cut || sizeWith({ ...cut, summary: placeholder }, ...clipAll) >= sizeWith(...cheap.at(-1)!)) {
    return adopt(cheap.at(-1)!)
  }
  const summarised = { ...cut, ...(await summarise(turn, cut.through, room)) }
  return adopt(sizeWith(summarised) <= target ? [summarised] : [summarised, ...clipAll])
}

/** `/compact`: between turns, all of the chat can give way to a summary. */
export async function compactAll(turn: Compacting): Promise<void> {
  const last = turn.log.entries.at(-1)
  if (!last || toMessages(turn.log.entries).length < 2) throw new Error('There is nothing to compact yet.')
  const room = Math.min(2000, (turn.window.tokens ?? ASSUMED_WINDOW) / 10)
  turn.log.append({
    type: 'compaction',
    steps: 5,
    through: last.id,
    ...(await summarise(turn, last.id, room)),
  })
}

/** The first reply or message of the latest stretch that fits in `tokens`. A cut there splits no call from its result. */
function startOfTail(entries: readonly LogEntry[], tokens: number): number {
  let room = tokens * CHARACTERS_PER_TOKEN
  let start: number | undefined
  for (let position = entries.length - 1; position >= 0 && (room > 0 || start === undefined); position--) {
    const entry = entries[position]!
    if ('text' in entry) room -= entry.text.length
    if ((entry.type === 'assistant' || entry.type === 'user') && (room > 0 || start === undefined))
      start = position
  }
  return start ?? 0
}

async function summarise(
  turn: Compacting,
  through: string,
  tokens: number,
): Promise<Pick<Compaction, 'summary' | 'spent'>> {
  const { entries } = turn.log
  const end = entries.findIndex(({ id }) => id === through) + 1
  // Earlier summaries come along, even where they were written after `through`.
  const covered = entries.filter(
    (entry, position) => position < end || (entry.type === 'compaction' && entry.summary),
  )
  const transcript = toMessages(covered).map(toTranscript).join('\n\n')
  const system = `${SUMMARISE} Stay under ${Math.round(tokens / 2)} words.`
  const limit = tokens * CHARACTERS_PER_TOKEN

  for (
    let room = (turn.window.tokens ?? ASSUMED_WINDOW) * CHARACTERS_PER_TOKEN * 0.6;
    room > limit;
    room /= 3
  ) {
    try {
      const messages: Message[] = [{ role: 'user', text: clipMiddle(transcript, room) }]
      const { text, model, usage } = await turn.model.reply(
        { system, tools: [], messages },
        () => {},
        turn.signal,
      )
      turn.budget.countUsage(usage)
      return { summary: clipMiddle(text.trim() || transcript, limit), spent: { model, usage } }
    } catch (error) {
      if (!(error instanceof ContextOverflow)) throw error
    }
  }
  return { summary: clipMiddle(transcript, limit) }
}

function toTranscript(message: Message): string {
  if (message.role === 'user') return `User: ${clipMiddle(message.text, 12_000)}`
  if (message.role === 'tool') return `Result: ${clipMiddle(message.text, 600)}`
  const calls = message.calls.map(({ name, args }) => `Call: ${name} ${clipMiddle(args, 400)}`)
  return [message.text && `Assistant: ${message.text}`, ...calls].filter(Boolean).join('\n')
}
