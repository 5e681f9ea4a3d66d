import type { LogEntry, Outcome } from '../chat/entry'
import { messageOf } from '../fs/text'
import { isOffered } from '../modes/decide'
import { MODE_NAMES, type ModeName } from '../modes/table'
import type { AgentApi, TurnSpec } from '../protocol/agent'
import { Mirror, type Access } from '../protocol/files'
import type { ModelConfig } from '../protocol/model'
import { untilAborted, withPort } from '../protocol/rpc'
import type { SearchThread } from '../protocol/search'
import { compactAll } from './compaction'
import type { Consent } from './gate'
import { LearnedWindows } from './learned-windows'
import { requestFor, runLoop } from './loop'
import { servicesOf, setUpTurn, type Host, type TurnParts } from './set-up'
import type { ToolIo } from './turn'

export interface AgentParts extends TurnParts {
  preloadModel(config: ModelConfig): Promise<void>
  loadLog(chat: string): Promise<LogEntry[]>
  search: Pick<SearchThread, 'over' | 'preload'>
}

/** Above this, files are read when a search first needs them and not before. */
const PRELOAD_BYTES = 32 * 1024 * 1024

export function createAgent(parts: AgentParts): AgentApi {
  const mirror = new Mirror()
  const windows = new LearnedWindows()
  /** Set during a turn. */
  let consent: Consent | undefined

  /** The mirror and the search follow one grant at a time, and a turn's must not be taken from it. */
  async function preloadFiles(access: Access): Promise<void> {
    if (consent) return
    const files = (await mirror.sync(access.files)).files()
    const bytes = files.reduce((total, [, { size }]) => total + size, 0)
    if (!consent && bytes < PRELOAD_BYTES) await parts.search.preload(access)
  }

  async function runTurn(spec: TurnSpec, access: Access, host: Host, signal: AbortSignal): Promise<Outcome> {
    try {
      const { turn, ask, finish } = await setUpTurn(
        parts,
        spec,
        host,
        await parts.loadLog(spec.chat.id),
        signal,
      )
      const io: ToolIo = {
        access,
        tree: () => mirror.sync(access.files),
        lastTree: () => mirror.tree,
        search: parts.search.over(access),
        host: { ask },
        service: servicesOf(host),
      }
      consent = turn.gate.consent
      consent.setPolicy(await host.policy())
      const stopped = untilAborted(signal).then((): Outcome => ({ kind: 'stopped' }))
      const outcome = await Promise.race([windows.run(spec, { ...turn, io }, runLoop), stopped])
      await finish()
      return outcome
    } catch (error) {
      return signal.aborted ? { kind: 'stopped' } : { kind: 'error', message: messageOf(error) }
    } finally {
      consent = undefined
    }
  }

  return {
    warmUp: (port, [model]) =>
      withPort(port, async (access: Access) => {
        await Promise.all([model && parts.preloadModel(model), preloadFiles(access)])
      }),

    runTurn: (spec, accessPort, hostPort, signal) =>
      withPort(hostPort, (host: Host) =>
        withPort(accessPort, (access: Access) => runTurn(spec, access, host, signal)),
      ),

    setPolicy: (policy) => consent?.setPolicy(policy),

    compact: (spec, hostPort, signal) =>
      withPort(hostPort, async (host: Host) => {
        const { turn, finish } = await setUpTurn(parts, spec, host, await parts.loadLog(spec.chat.id), signal)
        await compactAll(turn)
        await finish()
      }),

    describeRequest: (spec, hostPort, entryId) =>
      withPort(hostPort, async (host: Host) => {
        const log = await parts.loadLog(spec.chat.id)
        const end = log.findIndex(({ id }) => id === entryId)
        const earlier = end === -1 ? log : log.slice(0, end)
        const { turn } = await setUpTurn(parts, spec, host, earlier, AbortSignal.abort())
        return requestFor(turn)
      }),

    catalogue: (spec, hostPort) =>
      withPort(hostPort, async (host: Host) => {
        const tools = await parts.toolsFor(spec.services, servicesOf(host))
        const offeredIn = (mode: ModeName) =>
          tools
            .filter(({ name, needs }) => isOffered([mode], spec.policy.settings, { tool: name, needs }))
            .map(({ name, description }) => ({ name, description }))
        const rows = MODE_NAMES.map((mode) => [mode, offeredIn(mode)])
        return Object.fromEntries(rows) as Record<ModeName, ReturnType<typeof offeredIn>>
      }),
  }
}
