import type { LogEntry } from '../chat/entry'
import { livePlan, planAgreements } from '../chat/plan'
import { instructionsFor } from '../modes/persona'
import type { TurnHost, TurnSpec } from '../protocol/agent'
import type { Model, ModelConfig, ModelEvent } from '../protocol/model'
import type { Remote } from '../protocol/rpc'
import type { Tool } from '../tools/tool'
import { Budget } from './budget'
import { Consent, Gate } from './gate'
import { Reporter } from './reporter'
import type { ToolIo, Turn } from './turn'
import { TurnLog } from './turn-log'

export type Host = Remote<TurnHost>

export interface TurnParts {
  /** The tools that go with the services on offer. */
  toolsFor(services: readonly string[], service: ToolIo['service']): Promise<readonly Tool[]>
  createModel(configs: readonly ModelConfig[]): Model
  storeEntry(chat: string, entry: LogEntry): Promise<void>
}

export interface TurnSetUp {
  /** All of a turn but its files. */
  turn: Omit<Turn, 'io'>
  ask: Host['ask']
  /** Resolves once all of the log is stored and the main thread has it. */
  finish(): Promise<void>
}

/** Beside its own functions, a host has a namespace for each service. */
export function servicesOf(host: Host): ToolIo['service'] {
  return <Api>(name: string) => (host as unknown as Record<string, Remote<Api>>)[name]!
}

export async function setUpTurn(
  parts: TurnParts,
  spec: TurnSpec,
  host: Host,
  entries: readonly LogEntry[],
  signal: AbortSignal,
): Promise<TurnSetUp> {
  const { policy, chat } = spec
  const reporter = new Reporter(host.report)
  const budget = new Budget(spec.spendingCap)
  const model = parts.createModel(spec.models)
  const log = new TurnLog(entries, async (entry) => {
    // After a stop, the main thread finishes the log.
    signal.throwIfAborted()
    // The call or the request that follows an entry sets off first, and is under way while this is stored.
    await new Promise((next) => setTimeout(next))
    await parts.storeEntry(chat.id, entry)
    reporter.add({ type: 'entry', entry })
  })

  /** The user sees all that led to a question before they are asked it. */
  async function waitForUser<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    await log.stored()
    await reporter.flush()
    return budget.paused(ask())
  }

  const approve: Consent['ask'] = async (request, until) => {
    const approval = await waitForUser(() => host.approve(request, until))
    const isForChat = approval.allow === 'always' && request.lasts === 'chat'
    if (isForChat) log.append({ type: 'agreed', keys: request.keys })
    return approval
  }

  function onModelEvent(event: ModelEvent): void {
    if (event.type === 'retry' || event.type === 'failover') budget.countEvent()
    if (event.type !== 'failover') return reporter.add(event)
    reporter.add({ type: 'retry', reason: event.reason, at: Date.now() })
    log.append({ type: 'notice', text: `${event.reason} Switched to ${event.to}.` })
  }

  const isQuick = log.entries.findLast((entry) => entry.type === 'user')?.quick ?? false
  return {
    turn: {
      instructions: instructionsFor(policy.modes[0], policy.settings.overrides, isQuick),
      tools: isQuick ? [] : await parts.toolsFor(spec.services, servicesOf(host)),
      gate: new Gate(new Consent(policy, [...spec.agreed, ...agreedIn(log.entries)], approve)),
      log,
      model,
      budget,
      window: { tokens: model.contextWindow },
      onModelEvent,
      onOutput: (callId, delta) => reporter.add({ type: 'output', callId, delta }),
      onSubagentEntry: (callId, entry) => reporter.add({ type: 'subagent', callId, entry }),
      signal,
    },
    ask: (question, until) => waitForUser(() => host.ask(question, until)),
    finish: () => log.stored().finally(() => reporter.flush()),
  }
}

function agreedIn(entries: readonly LogEntry[]): string[] {
  const plan = livePlan(entries)?.plan
  const forChat = entries.flatMap((entry) => (entry.type === 'agreed' ? entry.keys : []))
  return [...forChat, ...(plan ? planAgreements(plan) : [])]
}
