import { batch, createSignal } from 'solid-js'
import {
  newEntry,
  type ChatInfo,
  type EntryBody,
  type LogEntry,
  type Outcome,
  type UserMessage,
} from '../chat/entry'
import { stepsToUndo } from '../chat/history'
import { liveEntries, openTurn, unansweredCalls } from '../chat/log'
import { INTERRUPTED } from '../chat/request'
import { messageOf } from '../fs/text'
import type { ModeName } from '../modes/table'
import type { Conversation, OutgoingMessage } from '../protocol/conversation'
import type { ModelConfig } from '../protocol/model'
import { untilAborted } from '../protocol/rpc'
import { TURN_LOCK } from '../protocol/turn'
import { appendToLog, loadLog } from '../storage/chats'
import type { Environment } from './environment'
import { RunningTurn } from './running-turn'
import { modelsFor, specFor } from './spec'

/** After Stop, how long the agent's thread has to finish its writes to the log before it is terminated. */
const STOP_GRACE_MS = 40

const TITLE_CHARACTERS = 60

export interface OwnedConversation extends Conversation {
  /** Reads the log again, and closes a turn that a crash or a reload left open. */
  load(): Promise<void>
  setTitle(title: string): Promise<void>
  /** Ends the turn, if any, because something that it runs on has gone. Resolves when it has ended. */
  interrupt(): Promise<void>
}

export function createConversation(
  environment: Environment,
  initial: ChatInfo,
  save: (info: ChatInfo) => Promise<void>,
): OwnedConversation {
  const { db, workspace, agents, project } = environment
  const [info, setInfo] = createSignal(initial)
  const [log, setLog] = createSignal<readonly LogEntry[]>([])
  const [running, setRunning] = createSignal<RunningTurn>()
  const show = (entries: readonly LogEntry[]) => void setLog((all) => [...all, ...entries])
  let idle: Promise<unknown> = Promise.resolve()
  let endsAs: Outcome = { kind: 'stopped' }

  function checkWritable(): void {
    if (!environment.writable())
      throw new Error('This project is open in another tab. Take it over to chat here.')
  }

  async function store(entries: LogEntry[]): Promise<void> {
    checkWritable()
    const message = entries.find((entry) => entry.type === 'user')
    const isFirst = message && info().title === UNTITLED
    const title = isFirst ? titleOf(message) : info().title
    // The chat's record goes first, so that no entry is ever stored without one.
    await Promise.all([
      save(setInfo({ ...info(), title, updatedAt: Date.now() })),
      appendToLog(db, initial.id, entries),
    ])
  }

  async function append(body: EntryBody): Promise<void> {
    const entry = newEntry(body)
    await store([entry])
    show([entry])
  }

  /** The entries that close the open turn, whichever way it ended. */
  async function closing(
    outcome: Outcome,
    partial?: { text: string; reasoning: string },
  ): Promise<LogEntry[]> {
    const entries = liveEntries(log())
    const turn = openTurn(entries)?.id
    if (!turn) return []
    const bodies: EntryBody[] = unansweredCalls(entries).map(({ id }) => {
      return { type: 'result', callId: id, status: 'interrupted', text: INTERRUPTED }
    })
    if (partial?.text || partial?.reasoning)
      bodies.push({ type: 'assistant', ...partial, calls: [], finish: 'cut' })
    bodies.push({ type: 'end', turn, outcome, receipt: await workspace.receipt(project, turn) })
    return bodies.map(newEntry)
  }

  /** Holds the chat, and keeps an update from being applied, for the length of a job. */
  function occupy(mode: ModeName, job: (turn: RunningTurn) => Promise<void>): Promise<void> {
    if (running()) return Promise.resolve()
    const turn = setRunning(new RunningTurn(environment, info(), mode))
    endsAs = { kind: 'stopped' }
    const done = navigator.locks
      .request(TURN_LOCK, { mode: 'shared' }, () => job(turn))
      .finally(() => {
        void turn.end()
        if (running() === turn) setRunning(undefined)
      })
    idle = done.catch(() => {})
    return done
  }

  async function runTurn(turn: RunningTurn, outgoing: OutgoingMessage): Promise<void> {
    checkWritable()
    const [standIn] = environment.features().flatMap((feature) => feature.standIn?.(outgoing) ?? [])
    const models = standIn ? [standIn] : modelsFor(environment, outgoing.mode)
    if (models.length === 0) throw new Error('Choose a model in Settings first.')
    const callsTools = models[0]!.callsTools !== false
    if (!callsTools && outgoing.mode !== 'ask') {
      throw new Error(
        `${models[0]!.name} cannot call tools, so it works only in Ask mode. Switch mode or model.`,
      )
    }
    const quick = outgoing.mode === 'ask' && (outgoing.quick || !callsTools)
    const message: UserMessage = { ...outgoing, type: 'user', quick }
    const access = await turn.scope.access.share()
    const context = [...(outgoing.context ?? []), ...(await attachments(message, turn))]
    const entry = { ...newEntry({ ...message, context }), id: turn.scope.id }
    await store([entry])
    show([entry])

    const { outcome, isLogWhole } = await askAgent(turn, access, models)
    await turn.end()
    // The tab that has taken the project over closes the turn.
    if (!environment.writable()) return
    const known = log().length
    if (!isLogWhole) setLog(await loadLog(db, initial.id))
    const wasStored = log()
      .slice(known)
      .some(({ type }) => type === 'assistant')
    const partial = wasStored ? undefined : { text: turn.live.text(), reasoning: turn.live.reasoning() }
    const entries = await closing(outcome, partial)
    const failures = await store(entries).then(() => [], unsaved)
    batch(() => {
      show([...entries, ...failures])
      setRunning(undefined)
    })
  }

  /** A feature that fails or is slow to attach something does not keep the message from being sent. */
  async function attachments(message: UserMessage, { scope }: RunningTurn) {
    const attaching = environment.features().map(async ({ attach }) => (await attach?.(message, scope)) ?? [])
    const settled = await Promise.race([Promise.allSettled(attaching), untilAborted(scope.signal)])
    return (settled ?? []).flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
  }

  function askAgent(turn: RunningTurn, access: MessagePort, models: ModelConfig[]) {
    const { signal, mode } = turn.scope
    return agents.use(async (thread): Promise<{ outcome: Outcome; isLogWhole: boolean }> => {
      turn.onPolicy = (policy) => void thread.api.setPolicy(policy).catch(() => {})
      let grace: ReturnType<typeof setTimeout> | undefined
      const startGrace = () => (grace = setTimeout(() => thread.terminate(), STOP_GRACE_MS))
      signal.addEventListener('abort', startGrace)
      try {
        const spec = specFor(environment, info(), mode, models)
        const outcome = await thread.api.runTurn(spec, access, turn.host(show), signal)
        return { outcome: signal.aborted ? endsAs : outcome, isLogWhole: !signal.aborted }
      } catch {
        return { outcome: signal.aborted ? endsAs : { kind: 'interrupted' }, isLogWhole: false }
      } finally {
        signal.removeEventListener('abort', startGrace)
        clearTimeout(grace)
      }
    })
  }

  return {
    info,
    log,
    turn: () => running()?.live,
    append,
    stop: () => void running()?.end(),

    send: (message) => occupy(message.mode, (turn) => runTurn(turn, message)),

    compact: () =>
      occupy('ask', async (turn) => {
        checkWritable()
        const models = modelsFor(environment, 'ask')
        if (models.length === 0) throw new Error('Choose a model in Settings first.')
        const { signal } = turn.scope
        const spec = specFor(environment, info(), 'ask', models)
        await agents
          .use(({ api }) => api.compact(spec, turn.host(show), signal))
          .catch((error: unknown) => signal.aborted || Promise.reject(error))
      }),

    async undo(turn, options = { overwrite: false }) {
      await environment.flush()
      const result = await workspace.replay(project, initial.copy, stepsToUndo(log(), turn), options)
      if ('changes' in result)
        await append({
          type: 'undo',
          turn,
          paths: result.changes.map(({ path }) => path),
          changes: result.changes,
        })
      return result
    },

    async describeRequest(mode, entryId) {
      const spec = specFor(environment, info(), mode, modelsFor(environment, mode))
      return RunningTurn.lend(environment, info(), (host) =>
        agents.any().api.describeRequest(spec, host, entryId),
      )
    },

    async load() {
      const stored = await loadLog(db, initial.id)
      if (running()) return
      setLog(stored)
      const entries = environment.writable() ? await closing({ kind: 'interrupted' }) : []
      if (entries.length === 0 || log() !== stored) return
      show(entries)
      show(await store(entries).then(() => [], unsaved))
    },

    setTitle: async (title) => save(setInfo({ ...info(), title })),

    async interrupt() {
      endsAs = { kind: 'interrupted' }
      void running()?.end()
      await idle
    },
  }
}

export const UNTITLED = 'New chat'

function titleOf({ text, builds }: UserMessage): string {
  const words = (builds?.plan.title ?? text).trim().replace(/\s+/g, ' ')
  const title =
    words.length > TITLE_CHARACTERS ? `${words.slice(0, TITLE_CHARACTERS).toWellFormed()}…` : words
  return title || UNTITLED
}

/** Shown and not stored, since storing is what failed. */
const unsaved = (error: unknown): LogEntry[] => [newEntry({ type: 'notice', text: messageOf(error) })]
