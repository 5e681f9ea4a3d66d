import { messageOf } from '../../fs/text'
import type { Access } from '../../protocol/files'
import { offer } from '../../protocol/rpc'
import {
  INTERRUPTED,
  type JobInfo,
  type Screen,
  type Script,
  type Session,
  type ShellHost,
} from '../../protocol/shell'
import type { Engine } from '../engines'
import { Transcript } from './transcript'
import type { ShellWorkers } from './workers'

const MOST_JOBS = 8
const JOB_OUTPUT_KEPT = 8000

export interface ShellOptions {
  workers: ShellWorkers
  access: Access
  session: Session
  registryHost(): string
  onTestsFailed(): void
  /** Also gets what background jobs print. */
  onJobOutput?: (text: string) => void
}

export interface RunOptions extends Pick<Script, 'approved' | 'agreed'> {
  /** Left out, the command has a read grant and can run no code. */
  engine?: () => Promise<Engine>
  screen?: Screen
  /** A session for this command alone. */
  session?: Session
  /** Each has a folder and variables of its own. All share /tmp and the jobs. */
  subagent?: string
}

interface Job extends JobInfo {
  output: Transcript
  stopper: AbortController
}

/** One session and its background jobs: a tab of the terminal, or a turn of the agent. */
export class Shell {
  session: Session
  private readonly options: ShellOptions
  private readonly jobs: Job[] = []
  private readonly subagents = new Map<string, Session>()

  constructor(options: ShellOptions) {
    this.options = options
    this.session = options.session
  }

  /** Resolves with the exit code, and at once when the signal aborts. */
  async run(command: string, how: RunOptions, onOutput: (text: string) => void, signal: AbortSignal) {
    const { exitCode, session } = await this.execute(
      command,
      how.session ?? this.sessionOf(how.subagent),
      how,
      onOutput,
      signal,
    )
    if (how.session) return exitCode
    const next = { ...session, lastExitCode: exitCode }
    if (how.subagent) this.subagents.set(how.subagent, { ...next, temp: {} })
    this.session = how.subagent ? { ...this.session, temp: next.temp } : next
    return exitCode
  }

  /** A subagent starts as the shell did. */
  sessionOf(subagent: string | undefined): Session {
    if (!subagent) return this.session
    return { ...(this.subagents.get(subagent) ?? this.options.session), temp: this.session.temp }
  }

  /** A job's state, and what it has printed since the last call. */
  readJob(id: number): JobInfo & { output: string } {
    const job = this.jobs[id - 1]
    if (!job) throw new Error(`There is no job ${id}. Jobs end with the turn that started them.`)
    return { ...infoOf(job), output: job.output.take() }
  }

  stopJobs(): void {
    for (const { stopper } of this.jobs) stopper.abort()
  }

  private async execute(
    command: string,
    session: Session,
    how: RunOptions,
    onOutput: (text: string) => void,
    signal: AbortSignal,
  ): Promise<{ exitCode: number; session: Session }> {
    const { workers, access } = this.options
    const host = offer(this.hostFor(how))
    const { approved, agreed, screen } = how
    const script = { command, session, columns: screen?.columns, approved, agreed }
    try {
      const port = await access.share(how.engine ? undefined : { access: 'read' })
      return await workers.run((worker) => worker.run(script, port, host.port, onOutput), signal)
    } catch (error) {
      if (!signal.aborted) onOutput(`bash: ${messageOf(error)}\n`)
      return { exitCode: signal.aborted ? INTERRUPTED : 1, session }
    } finally {
      // This aborts the programs that the script was running.
      host.close()
    }
  }

  private hostFor(how: RunOptions): ShellHost {
    const engine = async () => {
      if (!how.engine) throw new Error('This command may only read, so it cannot run code.')
      return how.engine()
    }
    return {
      engine: async () => (await engine()).name,
      runProgram: async (invocation, onOutput, signal) => {
        const { run } = await engine()
        const port = await this.options.access.share()
        signal.throwIfAborted()
        return run(invocation, port, onOutput, signal, how.screen)
      },
      registryHost: this.options.registryHost,
      testsFailed: this.options.onTestsFailed,
      startJob: (command, session) => this.startJob(command, session, how),
      jobs: () => this.jobs.map(infoOf),
      killJob: (id) => {
        const job = this.jobs[id - 1]
        if (!job || job.exitCode !== undefined) return false
        job.exitCode = INTERRUPTED
        job.stopper.abort()
        return true
      },
    }
  }

  private startJob(command: string, session: Session, how: RunOptions): number {
    if (this.jobs.filter(({ exitCode }) => exitCode === undefined).length >= MOST_JOBS) {
      throw new Error(`At most ${MOST_JOBS} background jobs can run at once. Stop one with kill.`)
    }
    const output = new Transcript(JOB_OUTPUT_KEPT / 2, JOB_OUTPUT_KEPT)
    const job: Job = { id: this.jobs.length + 1, command, output, stopper: new AbortController() }
    this.jobs.push(job)
    const onOutput = (text: string) => {
      output.add(text)
      this.options.onJobOutput?.(text)
    }
    const withoutKeys = { ...how, screen: how.screen && { ...how.screen, onKeys: () => () => {} } }
    void this.execute(command, session, withoutKeys, onOutput, job.stopper.signal).then(({ exitCode }) => {
      job.exitCode = exitCode
    })
    return job.id
  }
}

const infoOf = ({ id, command, exitCode }: Job): JobInfo => ({ id, command, exitCode })
