import { newSession, type TerminalShell } from '../../protocol/shell'
import type { Engine } from '../engines'
import { Shell, type ShellOptions } from './shell'
import { Transcript } from './transcript'

const HISTORY_KEPT = 8000

export interface TerminalsOptions extends Omit<ShellOptions, 'session' | 'onJobOutput'> {
  engine(): Promise<Engine>
  /** Runs before each command. */
  prepare(): Promise<void>
}

/** The shells behind the user's terminal tabs, and the end of what each has shown. */
export class Terminals {
  private readonly options: TerminalsOptions
  private readonly histories = new Set<Transcript>()

  constructor(options: TerminalsOptions) {
    this.options = options
  }

  open(onOutput: (text: string) => void): TerminalShell {
    const { engine, prepare, workers } = this.options
    const history = new Transcript(0, HISTORY_KEPT)
    this.histories.add(history)
    const show = (text: string) => {
      history.add(text)
      onOutput(text)
    }
    const shell = new Shell({
      ...this.options,
      session: newSession({ TERM: 'xterm-256color' }),
      onJobOutput: show,
    })
    // Asking at once also has a worker ready by the time of the first command.
    const names = workers.run((worker) => worker.commandNames()).catch(() => [])
    return {
      cwd: () => shell.session.cwd,
      commandNames: () => names,
      async run(command, screen, signal) {
        history.add(`$ ${command}\n`)
        await Promise.all([prepare(), names])
        const exitCode = await shell.run(command, { engine, screen }, show, signal)
        if (exitCode !== 0) history.add(`[exit code ${exitCode}]\n`)
        return exitCode
      },
      close: () => {
        shell.stopJobs()
        this.histories.delete(history)
      },
    }
  }

  history(): string {
    return Array.from(this.histories, (history) => history.text())
      .filter(Boolean)
      .join('\n--- Another terminal ---\n')
  }
}
