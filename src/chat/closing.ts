// What a turn that was cut short still owes its log.
import { parseArgs } from './call-arguments'
import type { Card } from './card'
import { newEntry, type LogEntry, type ToolCall } from './entry'
import { unansweredCalls } from './log'

export const INTERRUPTED =
  'Interrupted before it returned. It may or may not have taken effect: check before you repeat it.'

/** A result for each call that has none. `subagents` has, by call, the log so far of any that it started. */
export function interruptedResults(
  entries: readonly LogEntry[],
  subagents?: ReadonlyMap<string, readonly LogEntry[]>,
): LogEntry[] {
  return unansweredCalls(entries).map((call) => {
    const work = subagents?.get(call.id)
    const card = work && subagentCard(call, work)
    return newEntry({ type: 'result', callId: call.id, status: 'interrupted', text: INTERRUPTED, card })
  })
}

const subagentCard = (call: ToolCall, work: readonly LogEntry[]): Card => ({
  kind: 'subagent',
  agent: String(parseArgs(call.args)?.agent),
  entries: [...work, ...interruptedResults(work)],
})
