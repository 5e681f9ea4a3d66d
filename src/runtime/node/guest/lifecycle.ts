import path from 'node:path'
import { Readable, Writable } from 'node:stream'
import type { Invocation } from '../../../protocol/engine'
import { parseEnv } from '../../env-file'
import { createConsole } from './builtins/console'
import { process } from './builtins/process'
import { clearAllTimers } from './builtins/timers'
import { nodeError, refusing } from './errors'
import { clearLoop, enqueue, loopHandlers, wake } from './event-loop'
import { describeError } from './stack'
import { fs, printerOf } from './volume'

/** Node's exit code for a top-level `await` that nothing can settle. */
const UNSETTLED = 13

/** Thrown by `process.exit`, since nothing else stops running code. */
const EXITED = Symbol('process.exit')

export const isExit = (thrown: unknown): boolean => thrown === EXITED

/** Gives `process` the state of a new one. */
export function startProcess({ cwd, env, stdin }: Invocation): void {
  let folder = cwd
  const output = (stream: 'stdout' | 'stderr', fd: number) => {
    const print = printerOf(stream)
    const write = (chunk: string | Uint8Array, _: unknown, done: () => void) => (print(chunk), done())
    return Object.assign(new Writable({ decodeStrings: false, write }), { fd })
  }
  const input = new Readable({
    read() {
      if (stdin) this.push(stdin)
      this.push(null)
    },
  })
  process.removeAllListeners()
  Object.assign(process, refusing('process', 'reach the operating system', 'binding dlopen kill abort'), {
    exitCode: undefined,
    env: new Proxy({ ...env }, { set: (target, name, value) => Reflect.set(target, name, String(value)) }),
    stdin: Object.assign(input, { fd: 0 }),
    stdout: output('stdout', 1),
    stderr: output('stderr', 2),
    cwd: () => folder,
    loadEnvFile(file = '.env') {
      Object.assign(process.env, { ...parseEnv(fs.readFileSync(file, 'utf8')), ...process.env })
    },
    chdir(to: string) {
      if (!fs.statSync(to).isDirectory())
        throw nodeError('ENOTDIR', `ENOTDIR: not a directory, chdir '${to}'`)
      folder = path.resolve(to)
    },
  })
  globalThis.console = createConsole(process.stdout, process.stderr)
}

/**
 * Runs `main`, then the event loop until it is empty, `process.exit` is called or an error is not caught.
 * `onExit` is called at that very moment, since code that catches the exit may carry on.
 */
export function runProcess(main: () => unknown, onExit: (code: number) => void): void {
  let state: 'starting' | 'running' | 'warned' | 'exiting' | 'ended' = 'starting'

  function end(code?: number | string | null): void {
    if (state === 'ended') return
    process.exitCode = code ?? process.exitCode
    if (state !== 'exiting') {
      state = 'exiting'
      try {
        process.emit('exit', Number(process.exitCode ?? 0))
      } catch (error) {
        crash(error)
      }
      if (state !== 'exiting') return
    }
    state = 'ended'
    clearAllTimers()
    clearLoop()
    onExit(Number(process.exitCode) || 0)
  }

  function crash(error: unknown): void {
    if (isExit(error) || state === 'ended') return
    printerOf('stderr')(`${describeError(error)}\n`)
    end(1)
  }

  process.exit = (code) => {
    end(code)
    throw EXITED
  }
  loopHandlers.onError = (error) => {
    try {
      if (isExit(error) || !process.emit('uncaughtException', error as Error)) crash(error)
    } catch (another) {
      crash(another)
    }
    wake()
  }
  loopHandlers.onIdle = () => {
    if (state === 'starting') {
      process.stderr.write('Warning: Detected unsettled top-level await\n')
      end(process.exitCode ?? UNSETTLED)
    } else if (state === 'running') {
      state = 'warned'
      process.emit('beforeExit', Number(process.exitCode ?? 0))
      wake()
    } else end()
  }
  enqueue(() => {
    void Promise.try(main)
      .catch(loopHandlers.onError)
      .then(() => state === 'starting' && (state = 'running'))
  })
}
