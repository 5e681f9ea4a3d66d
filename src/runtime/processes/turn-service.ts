import { newSession, WEBCONTAINER_FIRST_USE, type ShellService } from '../../protocol/shell'
import type { TurnScope } from '../../protocol/turn'
import { Shell, type ShellOptions } from './shell'
import { Transcript } from './transcript'
import { strictness, turnEngine, type TurnEngines } from './turn-engine'

/** A card shows the end of a command's output, so this much of each burst is enough. */
const STREAMED = { characters: 4000, everyMs: 50 }

/** Nobody is there to answer a prompt, or to end a watch mode. */
const UNATTENDED = { CI: '1', NO_COLOR: '1', npm_config_yes: 'true' }

export interface TurnShellOptions extends Pick<ShellOptions, 'workers' | 'registryHost' | 'onTestsFailed'> {
  engines: TurnEngines
  /** The keys of the first uses that the user has agreed to for the whole project. */
  agreed(): string[]
  readTerminals(): Promise<string>
}

/** The shell of one turn. What it runs stops when the turn ends, or when its grant narrows. */
export function turnService(turn: TurnScope, options: TurnShellOptions): ShellService {
  const { engines, workers, registryHost, onTestsFailed } = options
  const shell = new Shell({
    workers,
    registryHost,
    onTestsFailed,
    access: turn.access,
    session: newSession(UNATTENDED),
  })

  let level = strictness(turn.rights())
  let narrowing = new AbortController()
  turn.onRights(() => {
    if (strictness(turn.rights()) === level) return
    level = strictness(turn.rights())
    shell.stopJobs()
    narrowing.abort()
    narrowing = new AbortController()
  })
  turn.signal.addEventListener('abort', () => shell.stopJobs())

  const engine = turnEngine(turn, engines)

  return {
    judge: (command, signal) => workers.run((worker) => worker.judge(command), signal),
    engine: engine.name,
    registryHost,
    readJob: async (id) => shell.readJob(id),
    readTerminals: options.readTerminals,

    async run(request, onOutput, signal) {
      const { command, readOnly, approved, declared = [], fresh, subagent, timeoutSeconds, keep } = request
      const agreed = [...declared, ...options.agreed()]
      const narrowed = narrowing.signal
      const timeout = AbortSignal.timeout(timeoutSeconds * 1000)
      const whole = new Transcript(keep / 4, (keep * 3) / 4)
      const burst = new Transcript(0, STREAMED.characters)
      let timer: ReturnType<typeof setTimeout> | undefined
      const stream = () => {
        timer = undefined
        onOutput(burst.take())
      }
      const show = (text: string) => {
        whole.add(text)
        burst.add(text)
        timer ??= setTimeout(stream, STREAMED.everyMs)
      }

      const exitCode = await shell.run(
        command,
        {
          approved,
          agreed,
          subagent,
          session: fresh && newSession({ ...UNATTENDED, ...fresh }),
          engine: readOnly ? undefined : () => engine.take(agreed.includes(WEBCONTAINER_FIRST_USE.key), show),
        },
        show,
        AbortSignal.any([signal, turn.signal, timeout, narrowed]),
      )
      clearTimeout(timer)
      const ended = timeout.aborted ? 'timeout' : narrowed.aborted ? 'mode' : 'exit'
      return { exitCode, ended, output: whole.text(), cwd: shell.sessionOf(subagent).cwd }
    },
  }
}
