import { createEffect, createMemo, onCleanup } from 'solid-js'
import type { LogEntry } from '../chat/entry'
import { messageOf, plural } from '../fs/text'
import type { EffectKind } from '../modes/effect'
import { MODES, type ModeChoice, type ModeName } from '../modes/table'
import { automationsSetting, type Automation, type Automations } from '../protocol/automations'
import type { Chats, Conversation } from '../protocol/conversation'
import { createFact } from '../protocol/fact'
import type { Access } from '../protocol/files'
import type { Commit } from '../protocol/git'
import type { Settings } from '../protocol/setting'
import { runMode } from './automation-mode'
import { commitWatch } from './commits'

const RUNS_LISTED = 20
/** A timer for the whole wait would stand still while the device sleeps. */
const CLOCK_MS = 10_000

/** Every getter is reactive. */
export interface AutomationsEnvironment {
  settings: Settings
  chats: Chats
  access: Access
  revision(): number
  writable(): boolean
  choice(): ModeChoice
  onError(message: string): void
}

interface Request {
  id: string
  byHand: boolean
  /** For the model. */
  cause: string
}

interface Run {
  id: string
  mode: ModeName
  chat: Conversation
}

/** Runs what the user has accepted, one at a time. Needs a Solid owner that lasts as long as the project is open. */
export function createAutomations(
  environment: AutomationsEnvironment,
): Automations & { onTestsFailed(): void } {
  const { settings, chats, writable } = environment
  const list = () => settings.get(automationsSetting)
  const [queue, setQueue] = createFact<readonly Request[]>([])
  const [active, setActive] = createFact<Run | undefined>(undefined)
  let isBusy = false
  let isClosed = false
  onCleanup(() => (isClosed = true))

  const change = (id: string, how: (automation: Automation) => Partial<Automation>) =>
    settings.set(
      automationsSetting,
      list().map((it) => (it.id === id ? { ...it, ...how(it) } : it)),
    )
  const armed = (trigger: Automation['trigger']['on']) =>
    writable() ? list().filter((it) => it.isOn && it.trigger.on === trigger) : []
  const dequeue = (id: string) => setQueue(queue().filter((it) => it.id !== id))

  function enqueue(request: Request): void {
    setQueue([...queue().filter(({ id }) => id !== request.id), request])
    runNext()
  }

  /** Whatever the run in progress could have caused is put down to it, so runs never trigger each other. */
  function fire(trigger: 'commit' | 'failed-tests', causedBy: EffectKind, cause: string): void {
    const mode = active()?.mode
    if (mode && MODES[mode].allows.includes(causedBy)) return
    for (const { id } of armed(trigger)) enqueue({ id, byHand: false, cause })
  }

  let lookForCommit: (() => Promise<void>) | undefined
  const onCommit = ({ id }: Commit) => fire('commit', 'git', `Commit ${id} has been made.`)
  const watchesCommits = createMemo(() => armed('commit').length > 0)
  createEffect(watchesCommits, (watches) => {
    lookForCommit = watches ? commitWatch(environment.access.git, onCommit) : undefined
  })
  createEffect(
    () => environment.revision(),
    () => void lookForCommit?.(),
    { defer: true },
  )

  const clock = setInterval(() => {
    for (const { id, trigger, since } of armed('schedule')) {
      const isDue = 'everyMinutes' in trigger && Date.now() >= since + trigger.everyMinutes * 60_000
      const isUnderWay = active()?.id === id || queue().some((it) => it.id === id)
      if (isDue && !isUnderWay) enqueue({ id, byHand: false, cause: 'It is due on its schedule.' })
    }
  }, CLOCK_MS)
  onCleanup(() => clearInterval(clock))

  createEffect(() => [writable(), chats.running()], runNext, { defer: true })

  /** A trigger waits for the user's own turns to end, so that two agents do not edit the same files. */
  function runNext(): void {
    if (!writable()) return void setQueue([])
    const next = queue().find(({ byHand }) => byHand || chats.running().length === 0)
    if (!next || isBusy || isClosed) return
    isBusy = true
    void run(next)
      .catch((error: unknown) => environment.onError(`An automation could not run. ${messageOf(error)}`))
      .finally(() => {
        isBusy = false
        runNext()
      })
  }

  async function run({ id, byHand, cause }: Request): Promise<void> {
    dequeue(id)
    // A commit from before the run is the user's.
    await lookForCommit?.()
    const automation = list().find((it) => it.id === id)
    if (!automation || !(automation.isOn || byHand) || isClosed) return

    const { title, prompt } = automation
    const bounded = runMode(automation.mode, environment.choice())
    const chat = chats.create({ thread: 'automations', title, background: true })
    const started = { chat: chat.info().id, at: Date.now() }
    const finish = (result: string, pauses: boolean) =>
      change(id, ({ runs, isOn }) => ({
        runs: runs.map((it) => (it.chat === started.chat ? { ...it, result } : it)),
        isOn: isOn && !pauses,
      }))
    const note = {
      kind: 'note',
      label: 'Automation',
      text: `This is a run of the automation “${title}”. ${cause}`,
    } as const

    setActive({ id, mode: bounded.mode, chat })
    try {
      await Promise.all([
        change(id, ({ runs }) => ({ since: started.at, runs: [started, ...runs].slice(0, RUNS_LISTED) })),
        chat.send({ ...bounded, text: prompt, context: [note] }),
      ])
      const end = chat.log().findLast((entry) => entry.type === 'end')
      // The spending cap is for one turn. Without a pause, each trigger could spend it again.
      const pauses = end?.outcome.kind === 'limit'
      if (end) await finish(describe(end), pauses)
      if (pauses) environment.onError(`“${title}” reached a limit and has been switched off.`)
    } catch (error) {
      await finish(messageOf(error), false)
      throw error
    } finally {
      await lookForCommit?.()
      setActive(undefined)
    }
  }

  return {
    list,
    active: () => active()?.chat,
    isQueued: (id) => queue().some((it) => it.id === id),
    runNow: (id) => enqueue({ id, byHand: true, cause: 'The user has started it.' }),
    onTestsFailed: () => fire('failed-tests', 'run', 'A test run has failed.'),

    async accept(id, proposal) {
      if (list().some((it) => it.id === id)) return
      await settings.set(automationsSetting, [
        ...list(),
        { ...proposal, id, isOn: true, since: Date.now(), runs: [] },
      ])
    },

    setOn(id, isOn) {
      if (!isOn) dequeue(id)
      return change(id, () => ({ isOn, since: Date.now() }))
    },

    remove(id) {
      if (active()?.id === id) active()?.chat.stop()
      return settings.set(
        automationsSetting,
        list().filter((it) => it.id !== id),
      )
    },
  }
}

const ENDINGS = {
  done: 'Done',
  stopped: 'Stopped',
  interrupted: 'Interrupted',
  limit: 'Reached a limit',
  error: 'Failed',
}

const describe = ({ outcome, receipt }: Extract<LogEntry, { type: 'end' }>): string =>
  `${ENDINGS[outcome.kind]} · ${plural(receipt.length, 'file')} changed`
