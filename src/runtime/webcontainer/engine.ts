import type { WebContainer, WebContainerProcess } from '@webcontainer/api'
import { PROJECT_ROOT, projectPathOf, type Invocation, type OnOutput } from '../../protocol/engine'
import type { Access, GrantApi } from '../../protocol/files'
import { link, untilAborted } from '../../protocol/rpc'
import { INTERRUPTED, type Screen } from '../../protocol/shell'
import type { Engine, OnSpent } from '../engines'
import { ContainerMirror, type Writer } from './mirror'
import { OWN_PREFIX } from './survey'

/** The container has its own values for these. */
const SHELL_VARIABLES = ['PATH', 'HOME', 'PWD', 'OLDPWD']

/** Wide enough that programs do not wrap what the agent reads. */
const UNSEEN_SCREEN = { columns: 200, rows: 50 }

/** A process's only input is a terminal, which would echo. This runs a program on a pipe from a file. */
const WITH_STDIN = `
const [file, program, ...args] = process.argv.slice(1)
const child = require('child_process').spawn(program, args, { stdio: ['pipe', 'inherit', 'inherit'] })
child.stdin.on('error', () => {}).end(require('fs').readFileSync(file))
child.on('exit', (code) => process.exit(code ?? 1))`

/** Output can trail the exit, and the stream is not promised to close. */
const LAST_OUTPUT_MS = 100

/** A killed program that reports no exit must not stay the container's writer. */
const KILL_MS = 1000

const GIVEN_AWAY = 'Assess has WebContainer to itself. Wait for its turn to end, or stop it.'

const sleep = (ms: number) => new Promise((done) => setTimeout(done, ms))

export interface ContainerOptions {
  /** The user's grant on the working copy that the container mirrors. */
  access: Access
  /** Told of the dev server that is listening, or that none is. */
  onServer(url: string | undefined): void
  onSpent: OnSpent
  /** Tears the container down. */
  signal: AbortSignal
}

/** Runs programs in a booted container. No file goes into it before the first program needs them. */
export function containerEngine(container: WebContainer, options: ContainerOptions): Engine {
  const spent = new AbortController()
  const ended = AbortSignal.any([options.signal, spent.signal])
  // The watcher names no writer, so a change is put down to the newest program that is still running.
  const writers: Writer[] = [{ files: options.access.files, onRefused() {} }]
  const mirror = new ContainerMirror(container, options.access.files, () => writers.at(-1)!, ended)
  const hasServers = followServers(container, options.onServer, ended)
  let programs = 0
  let isGivenAway = false
  void untilAborted(ended).then(() => container.teardown())

  const run: Engine['run'] = async (invocation, port, onOutput, signal, screen) => {
    const grant = link<GrantApi>(port)
    let refused = false
    const writer: Writer = {
      files: grant.api.files,
      onRefused(message) {
        refused = true
        onOutput('stderr', `${message}\n`)
      },
    }
    programs++
    try {
      await mirror.start()
      let exitCode: number
      try {
        await mirror.settle(() => writers.push(writer))
        exitCode = await runProcess(container, invocation, onOutput, signal, screen)
      } finally {
        await mirror.settle(() => writers.splice(writers.indexOf(writer), 1))
      }
      return exitCode || Number(refused)
    } finally {
      programs--
      grant.close()
    }
  }

  /**
   * It is never given back. A program can leave a process behind or change node_modules, and only a
   * teardown makes sure that neither writes to the project later.
   */
  function giveTo({ files }: Access, until: AbortSignal): Engine {
    isGivenAway = true
    let hadPackages = false
    const ready = mirror
      .follow(files, () => (writers[0] = { files, onRefused() {} }))
      .then(async () => {
        const entries = await container.fs.readdir('.', { withFileTypes: true })
        hadPackages = entries.some(({ name }) => name === 'node_modules')
      })
    // Each program reports a failure.
    ready.catch(() => {})
    void untilAborted(until).then(() => {
      spent.abort()
      options.onSpent(hadPackages)
    })
    return { name: 'webcontainer', run: (...args) => ready.then(() => run(...args)) }
  }

  return {
    name: 'webcontainer',
    run: (...args) => (isGivenAway ? Promise.reject(new Error(GIVEN_AWAY)) : run(...args)),
    container: { isBusy: () => isGivenAway || programs > 0 || hasServers(), giveTo },
  }
}

async function runProcess(
  container: WebContainer,
  { argv, cwd, env, stdin }: Invocation,
  onOutput: OnOutput,
  signal: AbortSignal,
  screen: Screen | undefined,
): Promise<number> {
  signal.throwIfAborted()
  const folder = projectPathOf(cwd)
  if (folder === undefined) throw new Error(`WebContainer sees only ${PROJECT_ROOT}. Run it from there.`)
  const inContainer = (arg: string) =>
    projectPathOf(arg) === undefined ? arg : container.workdir + arg.slice(PROJECT_ROOT.length)

  const stdinFile = stdin && `${OWN_PREFIX}${crypto.randomUUID()}`
  if (stdinFile) await container.fs.writeFile(stdinFile, stdin)
  const pipe = stdinFile ? ['node', '-e', WITH_STDIN, `${container.workdir}/${stdinFile}`] : []
  const [program, ...args] = [...pipe, ...argv.map(inContainer)]
  const { columns, rows } = screen ?? UNSEEN_SCREEN
  const child = await container.spawn(program!, args, {
    cwd: folder || undefined,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !SHELL_VARIABLES.includes(name))),
    terminal: { cols: columns, rows },
  })

  const keyboard = child.input.getWriter()
  const stopKeys = screen?.onKeys((keys) => void keyboard.write(keys))
  const killed = untilAborted(signal).then(async () => {
    child.kill()
    await sleep(KILL_MS)
    return INTERRUPTED
  })
  const relayed = relay(child, (text) => onOutput('stdout', text.replaceAll(container.workdir, PROJECT_ROOT)))
  try {
    const exitCode = await Promise.race([child.exit, killed])
    await Promise.race([relayed, sleep(LAST_OUTPUT_MS)])
    return exitCode
  } finally {
    stopKeys?.()
    if (stdinFile) await container.fs.rm(stdinFile, { force: true })
  }
}

/** Takes out the carriage returns that the container's terminal adds, since output may go to a pipe or a file. */
function relay(child: WebContainerProcess, onText: (text: string) => void): Promise<void> {
  let held = ''
  return child.output.pipeTo(
    new WritableStream({
      write(chunk) {
        const text = held + chunk
        held = text.endsWith('\r') ? '\r' : ''
        onText(text.slice(0, text.length - held.length).replaceAll('\r\n', '\n'))
      },
    }),
  )
}

/** Shows the server that opened last, of those that are still open. Returns whether there are any. */
function followServers(
  container: WebContainer,
  onServer: ContainerOptions['onServer'],
  ended: AbortSignal,
): () => boolean {
  const urls = new Map<number, string>()
  container.on('server-ready', (port, url) => {
    urls.set(port, url)
    onServer(url)
  })
  container.on('port', (port, type) => {
    if (type === 'close' && urls.delete(port)) onServer([...urls.values()].at(-1))
  })
  ended.addEventListener('abort', () => urls.size > 0 && onServer(undefined))
  return () => urls.size > 0
}
