import type { Attachment, LogEntry, UserMessage } from '../chat/entry'
import { within } from '../code/time-limit'
import { workersUnder } from '../code/turn/threads'
import { searchUnder, type CodeEnvironment } from '../code/turn/turn-code'
import { describeMatch } from '../protocol/code'
import type { TurnScope } from '../protocol/turn'

/** A quick answer has no tools, so it gets more, and waits longer for it. */
const BUDGETS = {
  usual: { ms: 600, limit: 3, excerptLines: 12, characters: 2000 },
  quick: { ms: 5000, limit: 5, excerptLines: 30, characters: 6000 },
}
const MAP_CHARACTERS = 1200

/** What the index adds to a message. Whatever is not ready in time is left out. */
export async function retrievedContext(
  message: UserMessage,
  earlier: readonly LogEntry[],
  turn: TurnScope,
  environment: CodeEnvironment,
): Promise<Attachment[]> {
  const { ms, characters, ...size } = BUDGETS[message.quick ? 'quick' : 'usual']
  const messages = earlier.filter((entry) => entry.type === 'user')
  const known = new Set(messages.flatMap(({ context = [] }) => context.map(({ text }) => text)))
  const { index } = workersUnder(turn.access, environment.threads)

  const [map, found] = await Promise.all([
    messages.length === 0
      ? within(
          ms,
          index((jobs, grant) => jobs.map(grant, MAP_CHARACTERS)),
        )
      : '',
    within(ms, searchUnder(turn, environment, { query: message.text, ...size, waitMs: 0.8 * ms })),
  ])
  let left = characters
  const matches = (found?.matches ?? [])
    .filter(({ strong }) => strong || message.quick)
    .map((match) => ({ label: `Search match in ${match.path}`, text: describeMatch(match) }))
    .filter(({ text }) => !known.has(text) && (left -= text.length) >= 0)
  return [...(map ? [{ label: 'Repository map', text: map }] : []), ...matches].map((it) => ({
    kind: 'retrieved',
    ...it,
  }))
}
