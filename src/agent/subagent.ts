import { newEntry, type Outcome } from '../chat/entry'
import { givenRules } from '../chat/rules'
import { subagentInstructions } from '../modes/persona'
import type { Specialist } from '../modes/specialists'
import type { Access } from '../protocol/files'
import { withPort } from '../protocol/rpc'
import type { ToolContext } from '../tools/tool'
import { Gate } from './gate'
import type { Turn } from './turn'
import { TurnLog } from './turn-log'

/** A subagent talks to its parent alone, and starts no others. */
const PARENT_ONLY = new Set(['task', 'ask_user', 'todo', 'propose_automation'])

/** How the call `callId` of `parent` runs a subagent. */
export function delegateOf(
  parent: Turn,
  callId: string,
  runLoop: (turn: Turn) => Promise<Outcome>,
): ToolContext['delegate'] {
  return async (specialist, prompt) => {
    const turn = subagentTurn(parent, callId, specialist, prompt)
    const runUnder = (access: Access) => runLoop({ ...turn, io: { ...turn.io, access } })
    const outcome = specialist.readsOnly
      ? await withPort(await parent.io.access.share({ access: 'read' }), runUnder)
      : await runLoop(turn)
    return { entries: turn.log.entries, outcome }
  }
}

function subagentTurn(parent: Turn, callId: string, specialist: Specialist, prompt: string): Turn {
  const { consent } = parent.gate
  const context = [...givenRules(parent.log.entries).values()]
  const request = newEntry({ type: 'user', text: prompt, mode: consent.policy.modes[0], context })
  parent.onSubagentEntry(callId, request)
  const log = new TurnLog([request], async (entry) => {
    parent.onSubagentEntry(callId, entry)
    if (entry.type === 'assistant') for (const { name } of entry.calls) parent.onOutput(callId, `${name}\n`)
  })
  return {
    ...parent,
    instructions: subagentInstructions(specialist),
    tools: parent.tools.filter(({ name }) => !PARENT_ONLY.has(name)),
    gate: new Gate(consent, specialist.readsOnly ? 'ask' : undefined),
    log,
    io: { ...parent.io, subagent: request.id },
    onModelEvent(event) {
      if (event.type === 'contacted' || event.type === 'failover') parent.onModelEvent(event)
    },
    onOutput: (_, delta) => parent.onOutput(callId, delta),
  }
}
