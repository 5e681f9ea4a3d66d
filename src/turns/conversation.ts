import { interruptedResults } from '../chat/closing'
import { newEntry, type ChatInfo, type EntryBody, type LogEntry, type Outcome } from '../chat/entry'
import { stepsToUndo } from '../chat/history'
import { liveEntries, openTurn } from '../chat/log'
import type { ModeName } from '../modes/table'
import type { Conversation, OutgoingMessage } from '../protocol/conversation'
import { createFact } from '../protocol/fact'
import type { ModelConfig } from '../protocol/model'
import { TURN_LOCK } from '../protocol/turn'
import { createChatLog } from './chat-log'
import type { Environment } from './environment'
import type { LiveTurnState } from './live-turn'
import { modelsToAnswer, openingEntry } from './opening'
import { RunningTurn } from './running-turn'
import { modelsFor, requiredModels, specFor } from './spec'

/** After Stop, how long the agent's thread has to finish its writes to the log before it is terminated. */
const STOP_GRACE_MS = 40

export interface OwnedConversation extends Conversation {
  /** Reads the log again, and closes a turn that a crash or a reload left open. `stored` is the chat's record. */
  load(stored?: ChatInfo): Promise<void>
  setTitle(title: string): Promise<void>
  /** Ends the turn, if any, because something that it runs on has gone. Resolves when it has ended. */
  interrupt(): Promise<void>
}

export function createConversation(
  environment: Environment,
  initial: ChatInfo,
  save: (info: ChatInfo) => Promise<void>,
): OwnedConversation {
  const { workspace, agents, project, writable } = environment
  const log = createChatLog(environment, initial, save)
  const [running, setRunning] = createFact<RunningTurn | undefined>(undefined)
  const append = (body: EntryBody) => log.append(newEntry(body))
  let idle: Promise<unknown> = Promise.resolve()
  /** The outcome of the running turn, should it be ended from outside. */
  let endsAs: Outcome = { kind: 'stopped' }

  /** Holds the chat, and keeps an update from being applied, for the length of a job. */
  function occupy(mode: ModeName, job: (turn: RunningTurn) => Promise<void>): Promise<void> {
    if (running()) return Promise.resolve()
    const turn = new RunningTurn(environment, log.info(), mode)
    setRunning(turn)
    endsAs = { kind: 'stopped' }
    const done = navigator.locks
      .request(TURN_LOCK, { mode: 'shared', signal: turn.scope.signal }, () => job(turn))
      .finally(() => {
        void turn.end()
        if (running() === turn) setRunning(undefined)
      })
    idle = done.catch(() => {})
    return done
  }

  async function runTurn(turn: RunningTurn, outgoing: OutgoingMessage): Promise<void> {
    log.checkWritable()
    const models = modelsToAnswer(environment, outgoing)
    const access = await turn.scope.access.share()
    await log.append(await openingEntry(environment, outgoing, models[0]!, turn.scope))

    const outcome = await askAgent(turn, access, models)
    const cutShort = turn.scope.signal.aborted ? endsAs : { kind: 'interrupted' as const }
    await turn.end()
    // The tab that has taken the project over closes the turn.
    if (!writable()) return
    const lastShown = lastReplyId()
    if (!outcome) await log.reload()
    // A reply that was stored just before the thread went is whole, and replaces what had streamed of it.
    const streamed = lastReplyId() === lastShown ? cutReply(turn.live) : []
    const closing = await closingEntries(outcome ?? cutShort, streamed, turn.live.subagents)
    const failures = await log.tryToStore(closing)
    log.show([...closing, ...failures])
    setRunning(undefined)
  }

  /** Resolves with nothing if the turn was cut short. The thread may then have stored more than it reported. */
  function askAgent(
    turn: RunningTurn,
    access: MessagePort,
    models: ModelConfig[],
  ): Promise<Outcome | undefined> {
    const { signal, mode } = turn.scope
    return agents.use(async (thread) => {
      turn.onPolicy = (policy) => void thread.api.setPolicy(policy).catch(() => {})
      let grace: ReturnType<typeof setTimeout> | undefined
      const startGrace = () => (grace = setTimeout(() => thread.terminate(), STOP_GRACE_MS))
      signal.addEventListener('abort', startGrace)
      try {
        signal.throwIfAborted()
        const spec = specFor(environment, log.info(), mode, models)
        const outcome = await thread.api.runTurn(spec, access, turn.host(log.show), signal)
        return signal.aborted ? undefined : outcome
      } catch {
        return undefined
      } finally {
        signal.removeEventListener('abort', startGrace)
        clearTimeout(grace)
      }
    })
  }

  const lastReplyId = () => log.entries().findLast(({ type }) => type === 'assistant')?.id

  /** The entries that close the open turn, if there is one, whichever way it ended. */
  async function closingEntries(
    outcome: Outcome,
    streamed: LogEntry[] = [],
    subagents?: LiveTurnState['subagents'],
  ): Promise<LogEntry[]> {
    const entries = liveEntries(log.entries())
    const turn = openTurn(entries)?.id
    if (!turn) return []
    const receipt = await workspace.receipt(project, turn)
    const end = newEntry({ type: 'end', turn, outcome, receipt })
    return [...interruptedResults(entries, subagents), ...streamed, end]
  }

  async function compact(turn: RunningTurn): Promise<void> {
    log.checkWritable()
    const { signal } = turn.scope
    const spec = specFor(environment, log.info(), 'ask', requiredModels(environment, 'ask'))
    try {
      await agents.use(({ api }) => api.compact(spec, turn.host(log.show), signal))
    } catch (error) {
      if (!signal.aborted) throw error
    }
  }

  return {
    info: log.info,
    log: log.entries,
    setTitle: log.setTitle,
    append,
    turn: () => running()?.live,
    send: (message) => occupy(message.mode, (turn) => runTurn(turn, message)),
    compact: () => occupy('ask', compact),
    stop: () => void running()?.end(),

    async undo(turn, options = { overwrite: false }) {
      await environment.flush()
      const result = await workspace.replay(project, initial.copy, stepsToUndo(log.entries(), turn), options)
      if ('changes' in result) {
        const { changes } = result
        await append({ type: 'undo', turn, paths: changes.map(({ path }) => path), changes })
      }
      return result
    },

    async describeRequest(mode, entryId) {
      const spec = specFor(environment, log.info(), mode, modelsFor(environment, mode))
      return RunningTurn.lend(environment, log.info(), (host) =>
        agents.any().api.describeRequest(spec, host, entryId),
      )
    },

    async load(stored) {
      if (stored) log.follow(stored)
      await log.reload(() => !running())
      if (running() || !writable()) return
      const loaded = log.entries()
      const closing = await closingEntries({ kind: 'interrupted' })
      if (closing.length === 0 || log.entries() !== loaded) return
      log.show(closing)
      log.show(await log.tryToStore(closing))
    },

    async interrupt() {
      endsAs = { kind: 'interrupted' }
      void running()?.end()
      await idle
    },
  }
}

/** What had streamed of a reply that never finished. */
function cutReply(live: LiveTurnState): LogEntry[] {
  const [text, reasoning] = [live.text(), live.reasoning()]
  return text || reasoning ? [newEntry({ type: 'assistant', text, reasoning, calls: [], finish: 'cut' })] : []
}
