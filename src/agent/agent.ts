import type { LogEntry, Outcome } from '../chat/entry'
import { livePlan, planAgreements } from '../chat/plan'
import { messageOf } from '../fs/text'
import { isOffered } from '../modes/decide'
import { instructionsFor } from '../modes/persona'
import { MODE_NAMES } from '../modes/table'
import type { AgentApi, TurnHost, TurnSpec } from '../protocol/agent'
import { Mirror, type Access, type GrantApi } from '../protocol/files'
import type { Model, ModelConfig } from '../protocol/model'
import { link, untilAborted, withPort, type Remote } from '../protocol/rpc'
import type { SearchThread } from '../protocol/search'
import type { Tool } from '../tools/tool'
import { Budget } from './budget'
import { compactAll } from './compaction'
import { Consent, Gate } from './gate'
import { requestFor, runLoop } from './loop'
import { Reporter } from './reporter'
import type { ToolIo, Turn } from './turn'
import { TurnLog } from './turn-log'

export interface AgentParts {
  /** The tools that go with the services on offer. */
  toolsFor(services: readonly string[], service: ToolIo['service']): Promise<readonly Tool[]>
  createModel(configs: readonly ModelConfig[]): Model
  preloadModel(config: ModelConfig): Promise<void>
  loadLog(chat: string): Promise<LogEntry[]>
  storeEntry(chat: string, entry: LogEntry): Promise<void>
  search: Pick<SearchThread, 'over' | 'preload'>
}

/** Above this, files are read when a search first needs them and not before. */
const PRELOAD_BYTES = 32 * 1024 * 1024

type Host = Remote<TurnHost>

export function createAgent(parts: AgentParts): AgentApi {
  const mirror = new Mirror()
  let consent: Consent | undefined

  const servicesOf = (host: Host): ToolIo['service'] => {
    return <Api>(name: string) => (host as unknown as Record<string, Remote<Api>>)[name]!
  }

  /** All of a turn but its files. */
  async function setUp(spec: TurnSpec, host: Host, log: LogEntry[], signal: AbortSignal) {
    const { policy, chat, models } = spec
    const reporter = new Reporter(host.report)
    const budget = new Budget(spec.spendingCap)
    const turnLog = new TurnLog(log, async (entry) => {
      // After a stop, the main thread finishes the log.
      signal.throwIfAborted()
      await parts.storeEntry(chat.id, entry)
      reporter.add({ type: 'entry', entry })
    })
    const waitForUser = async <Answer>(ask: () => Promise<Answer>) => {
      await turnLog.stored()
      await reporter.flush()
      return budget.paused(ask())
    }
    const agreed = [...spec.agreed, ...agreedIn(turnLog.entries)]
    const gate = new Gate(
      new Consent(policy, agreed, async (request, until) => {
        const approval = await waitForUser(() => host.approve(request, until))
        const isForChat = approval.allow === 'always' && request.lasts === 'chat'
        if (isForChat) turnLog.append({ type: 'agreed', keys: request.keys })
        return approval
      }),
    )
    const isQuick = turnLog.entries.findLast((entry) => entry.type === 'user')?.quick ?? false
    const model = parts.createModel(models)
    const turn: Omit<Turn, 'io'> = {
      instructions: instructionsFor(policy.modes[0], policy.settings.overrides, isQuick),
      tools: isQuick ? [] : await parts.toolsFor(spec.services, servicesOf(host)),
      gate,
      log: turnLog,
      model,
      budget,
      window: { tokens: model.contextWindow },
      onModelEvent(event) {
        if (event.type === 'retry' || event.type === 'failover') budget.countEvent()
        if (event.type !== 'failover') return reporter.add(event)
        reporter.add({ type: 'retry', reason: event.reason, at: Date.now() })
        turnLog.append({ type: 'notice', text: `${event.reason} Switched to ${event.to}.` })
      },
      onOutput: (callId, delta) => reporter.add({ type: 'output', callId, delta }),
      signal,
    }
    const ask: Host['ask'] = (question, until) => waitForUser(() => host.ask(question, until))
    const finish = () => turnLog.stored().finally(() => reporter.flush())
    return { turn, ask, finish }
  }

  const ioOver = (access: Access, host: Host, ask: Host['ask']): ToolIo => ({
    access,
    tree: () => mirror.sync(access.files),
    lastTree: () => mirror.tree,
    search: parts.search.over(access),
    host: { ask },
    service: servicesOf(host),
  })

  return {
    warmUp: (port, [model]) =>
      withPort<GrantApi, void>(port, async (access) => {
        const loadingModel = model && parts.preloadModel(model)
        const files = (await mirror.sync(access.files)).files()
        if (files.reduce((bytes, [, { size }]) => bytes + size, 0) < PRELOAD_BYTES)
          await parts.search.preload(access)
        await loadingModel
      }),

    runTurn: (spec, accessPort, hostPort, signal) =>
      withPort<TurnHost, Outcome>(hostPort, async (host) => {
        const access = link<GrantApi>(accessPort)
        try {
          const { turn, ask, finish } = await setUp(spec, host, await parts.loadLog(spec.chat.id), signal)
          consent = turn.gate.consent
          consent.setPolicy(await host.policy())
          const stopped = untilAborted(signal).then((): Outcome => ({ kind: 'stopped' }))
          const outcome = await Promise.race([
            runLoop({ ...turn, io: ioOver(access.api, host, ask) }),
            stopped,
          ])
          await finish()
          return outcome
        } catch (error) {
          return signal.aborted ? { kind: 'stopped' } : { kind: 'error', message: messageOf(error) }
        } finally {
          consent = undefined
          access.close()
        }
      }),

    setPolicy: (policy) => consent?.setPolicy(policy),

    compact: (spec, hostPort, signal) =>
      withPort<TurnHost, void>(hostPort, async (host) => {
        const { turn, finish } = await setUp(spec, host, await parts.loadLog(spec.chat.id), signal)
        await compactAll(turn)
        await finish()
      }),

    describeRequest: (spec, hostPort, entryId) =>
      withPort(hostPort, async (host: Host) => {
        const log = await parts.loadLog(spec.chat.id)
        const end = log.findIndex(({ id }) => id === entryId)
        const { turn } = await setUp(spec, host, end === -1 ? log : log.slice(0, end), AbortSignal.abort())
        return requestFor(turn)
      }),

    catalogue: (spec, hostPort) =>
      withPort(hostPort, async (host: Host) => {
        const tools = await parts.toolsFor(spec.services, servicesOf(host))
        const rows = MODE_NAMES.map((mode) => [
          mode,
          tools
            .filter(({ name, needs }) => isOffered([mode], spec.policy.settings, { tool: name, needs }))
            .map(({ name, description }) => ({ name, description })),
        ])
        return Object.fromEntries(rows) as Awaited<ReturnType<AgentApi['catalogue']>>
      }),
  }
}

function agreedIn(entries: readonly LogEntry[]): string[] {
  const plan = livePlan(entries)?.plan
  const forChat = entries.flatMap((entry) => (entry.type === 'agreed' ? entry.keys : []))
  return [...forChat, ...(plan ? planAgreements(plan) : [])]
}
