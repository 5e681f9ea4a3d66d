import { STEP } from '../chat/compacted'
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

const SUMMARY_TOKENS = { least: 200, most: 2000 }

/** Clipping keeps the first half, which is where an earlier summary stands, so all of that must fit in it. */
const TRANSCRIBED_MESSAGE_CHARACTERS = 2.2 * SUMMARY_TOKENS.most * CHARACTERS_PER_TOKEN

const SUMMARISE = `You summarise a coding chat so that the work can go on without it. Keep: what the user asked for, with their constraints and preferences in their own words; decisions and their reasons; the files read and changed, and what was learned from them; errors and their fixes; what is left to do. Use exact paths and names. Write terse notes, and nothing else.`

/**
 * Shortens the messages that the model is sent until they are under `target` tokens, by the cheapest step
 * that gets there. Resolves with whether they got shorter at all. The log keeps everything.
 */
export async function compact(turn: Compacting, target: number): Promise<boolean> {
  const chosen = await cheapest(turn, target)
  const helps = tokensWith(turn.log.entries, chosen) < tokensWith(turn.log.entries, [])
  if (helps) for (const compaction of chosen) turn.log.append(compaction)
  return helps
}

/** The cheapest compactions that reach `target`, or if none do, those that come nearest. */
async function cheapest(turn: Compacting, target: number): Promise<Compaction[]> {
  const { entries } = turn.log
  const tokens = (compactions: Compaction[]) => tokensWith(entries, compactions)
  const fits = (compactions: Compaction[]) => tokens(compactions) <= target
  const upTo = (end: number, steps: Compaction['steps']): Compaction[] =>
    end > 0 ? [{ type: 'compaction', steps, through: entries[end - 1]!.id }] : []

  const turnStart = entries.findLastIndex(({ type }) => type === 'user')
  const recent = startOfTail(entries, target / 3)
  // The model has not seen the newest results yet, so they are the last thing to be clipped.
  const newest = entries.findLastIndex(({ type }) => type === 'assistant' || type === 'user')
  const clipNewest = upTo(entries.length, STEP.clip)
  const mostWithoutSummary = [...upTo(newest, STEP.blank), ...clipNewest]
  const enough = [
    upTo(newest, STEP.clip),
    upTo(newest, STEP.dropSuperseded),
    upTo(recent, STEP.blank),
    upTo(newest, STEP.blank),
    mostWithoutSummary,
  ].find((compactions) => compactions.length > 0 && fits(compactions))
  if (enough) return enough

  // A summary costs a request, so a filler of the same size first shows whether it would pay.
  const room = Math.max(SUMMARY_TOKENS.least, Math.min(SUMMARY_TOKENS.most, target / 4))
  const filled = (cut: Compaction) => ({ ...cut, summary: 'x'.repeat(room * CHARACTERS_PER_TOKEN) })
  const [oldTurns] = upTo(Math.min(turnStart, recent), STEP.summariseOldTurns)
  const cut = oldTurns && fits([filled(oldTurns)]) ? oldTurns : upTo(newest, STEP.keepTail)[0]
  if (!cut || tokens([filled(cut), ...clipNewest]) >= tokens(mostWithoutSummary)) return mostWithoutSummary

  const summarised = { ...cut, ...(await summarise(turn, cut.through, room)) }
  return fits([summarised]) ? [summarised] : [summarised, ...clipNewest]
}

const tokensWith = (entries: readonly LogEntry[], compactions: Compaction[]): number =>
  tokensOfMessages(toMessages([...entries, ...compactions.map(newEntry)]))

/** `/compact`: between turns, all of the chat can give way to a summary. */
export async function compactAll(turn: Compacting): Promise<void> {
  const last = turn.log.entries.at(-1)
  if (!last || toMessages(turn.log.entries).length < 2) throw new Error('There is nothing to compact yet.')
  const room = Math.min(SUMMARY_TOKENS.most, (turn.window.tokens ?? ASSUMED_WINDOW) / 10)
  turn.log.append({
    type: 'compaction',
    steps: STEP.keepTail,
    through: last.id,
    ...(await summarise(turn, last.id, room)),
  })
}

/** The first reply or message of the latest stretch that fits in `tokens`. A cut there splits no call from its result. */
function startOfTail(entries: readonly LogEntry[], tokens: number): number {
  let room = tokens * CHARACTERS_PER_TOKEN
  let start: number | undefined
  for (let position = entries.length - 1; position >= 0; position--) {
    const entry = entries[position]!
    if ('text' in entry) room -= entry.text.length
    if (room <= 0 && start !== undefined) break
    if (entry.type === 'assistant' || entry.type === 'user') start = position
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
  const window = (turn.window.tokens ?? ASSUMED_WINDOW) * CHARACTERS_PER_TOKEN

  // The window may be smaller than it is taken to be. If nothing fits, the transcript's ends are the summary.
  for (let room = 0.6 * window; room > limit; room /= 3) {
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
  if (message.role === 'user') return `User: ${clipMiddle(message.text, TRANSCRIBED_MESSAGE_CHARACTERS)}`
  if (message.role === 'tool') return `Result: ${clipMiddle(message.text, 600)}`
  const calls = message.calls.map(({ name, args }) => `Call: ${name} ${clipMiddle(args, 400)}`)
  return [message.text && `Assistant: ${message.text}`, ...calls].filter(Boolean).join('\n')
}
