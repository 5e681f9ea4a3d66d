import { createSignal, onCleanup } from 'solid-js'
import { messageOf } from '../../fs/text'
import type { GitOutput } from '../../protocol/git'
import type { Progress } from '../../protocol/workspace'
import type { OpenProject } from '../project-context'
import type { LiveStatus } from './status'

export interface Outcome {
  text: string
  tone?: 'danger'
  pullRequest?: string
  /** The remote's settings may be at fault. */
  concernsRemote?: boolean
}

export type GitActions = ReturnType<typeof createActions>

/** Everything that the panel does is a git command, so it behaves as the terminal does. */
export function createActions(project: OpenProject, status: LiveStatus) {
  const [outcome, setOutcome] = createSignal<Outcome>()
  const [transfer, setTransfer] = createSignal<{ progress: Progress; cancel(): void }>()
  onCleanup(() => transfer()?.cancel())

  /** Throws what git said, unless it only stopped at conflicts, which the panel shows anyway. */
  async function run(
    args: string[],
    signal = new AbortController().signal,
    onProgress?: (progress: Progress) => void,
  ): Promise<GitOutput> {
    await project.desk.flush()
    const output = await project.access.git.command(
      { args: ['--literal-pathspecs', ...args] },
      signal,
      onProgress,
    )
    await status.refresh()
    if (output.exitCode === 0 || /^CONFLICT/m.test(output.stdout)) return output
    throw new Error((output.stderr || output.stdout).replace(/^fatal: /, '').trim())
  }

  /** Shows a failure in the panel, and resolves to whether there was none. */
  async function guard(job: () => Promise<unknown>): Promise<boolean> {
    setOutcome()
    try {
      await job()
      return true
    } catch (error) {
      setOutcome({ text: messageOf(error), tone: 'danger' })
      return false
    }
  }

  return {
    outcome,
    dismiss: () => setOutcome(),
    transfer,
    run,
    guard,
    git: (...args: string[]) => guard(() => run(args)),

    /** A command that uses the network. */
    async sync(args: string[], describe: (output: GitOutput) => string): Promise<void> {
      if (transfer()) return
      const controller = new AbortController()
      const show = (progress: Progress) => void setTransfer({ progress, cancel: () => controller.abort() })
      setOutcome()
      show({ label: 'Connecting', done: 0 })
      try {
        const output = await run(args, controller.signal, show)
        if (output.exitCode === 0) setOutcome({ text: describe(output), pullRequest: output.pullRequest })
      } catch (error) {
        if (!controller.signal.aborted)
          setOutcome({ text: messageOf(error), tone: 'danger', concernsRemote: true })
      } finally {
        setTransfer()
      }
    },
  }
}
