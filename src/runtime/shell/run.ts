import { Bash, getCommandNames, MountableFs, type Command } from 'just-bash/browser'
import { messageOf } from '../../fs/text'
import { PROJECT_ROOT } from '../../protocol/engine'
import type { Access, Mirror } from '../../protocol/files'
import type { Remote } from '../../protocol/rpc'
import type { Script, ScriptResult, Session, ShellHost } from '../../protocol/shell'
import type { ShellContext } from './commands/context'
import { gitCommand } from './commands/git'
import { grepCommands } from './commands/grep'
import { jobCommands } from './commands/jobs'
import { lsCommand } from './commands/ls'
import { nodeCommands } from './commands/node'
import { nestingCommands } from './commands/nesting'
import { ProjectFs } from './project-fs'
import { detachJobs, refuseLongRanges, runBinsWithNpx, streamOutput } from './rewrite'
import type { SearchCache } from './search'
import { NODE_PROGRAMS } from './syntax'
import { SystemFs } from './system-fs'

/** How long a write may wait for others to share its change set. A script that is stopped loses those that wait. */
const SAVE_EVERY_MS = 200

/** A browser lets a terminated worker that never pauses run on for seconds, and take a core with it. */
const PAUSE_EVERY_MS = 20

/** A script is stopped by a person or a timeout, and not by counting its steps. */
const LIMITS = {
  maxCommandCount: Infinity,
  maxLoopIterations: Infinity,
  maxAwkIterations: Infinity,
  maxWorkUnits: Infinity,
  maxExecutionTimeMs: Infinity,
  // A program that `timeout` ends still has its files to store.
  maxExtensionCleanupTimeMs: 5000,
}

/** What a worker keeps from one script to the next. All of it is addressed by content. */
export interface Caches {
  mirror: Mirror
  search: SearchCache
}

export const commandNames = (): string[] =>
  [...getCommandNames(), ...NODE_PROGRAMS, 'git', 'jobs', 'kill', 'cd', 'export', 'unset', 'source'].sort()

export async function runScript(
  script: Script,
  access: Access,
  host: Remote<ShellHost>,
  caches: Caches,
  show: (text: string) => void,
): Promise<ScriptResult> {
  const project = new ProjectFs(access.files, caches.mirror, show)
  await project.save()

  let lostWrites = false
  let savedAt = performance.now()
  const save = async () => {
    await project.save().catch((error: unknown) => {
      lostWrites = true
      show(`bash: ${messageOf(error)}\n`)
    })
    savedAt = performance.now()
  }
  let pausedAt = performance.now()
  // Every command on the screen comes by here, even one that prints nothing.
  const system = new SystemFs(script.session.temp, async (text) => {
    show(text)
    if (performance.now() - pausedAt > PAUSE_EVERY_MS) {
      await nextTask()
      pausedAt = performance.now()
    }
    if (!project.isSaved && performance.now() - savedAt > SAVE_EVERY_MS) await save()
  })

  const { cwd, variables, lastExitCode } = script.session
  const bash = new Bash({
    fs: new MountableFs({ base: system, mounts: [{ mountPoint: PROJECT_ROOT, filesystem: project }] }),
    cwd: '/',
    env: variables,
    executionLimits: LIMITS,
    // Its guards patch Node's globals. Here the worker and the grant are the boundary.
    defenseInDepth: false,
    async sleep(ms) {
      await save()
      await new Promise((done) => setTimeout(done, ms))
      await save()
    },
  })

  const ours = new Set<string>()
  let next: 'top' | 'on-screen' | undefined
  const context: ShellContext = {
    script,
    access,
    host,
    project,
    search: caches.search,
    show,
    temp: () => system.temp(),
    nested(onScreen, job) {
      next = onScreen ? 'on-screen' : undefined
      return job().finally(() => (next = undefined))
    },
    add(command) {
      ours.add(command.name)
      bash.registerCommand(command)
    },
  }
  for (const command of commandsOf(context)) context.add(command)
  bash.registerTransformPlugin({
    name: 'latch',
    transform({ ast }) {
      refuseLongRanges(ast)
      runBinsWithNpx(ast)
      if (next === 'top') detachJobs(ast)
      if (next) streamOutput(ast, (name) => ours.has(name))
      next = undefined
      return { ast }
    },
  })

  next = 'top'
  const start = (await bash.fs.exists(cwd)) ? cwd : PROJECT_ROOT
  const command = [
    script.columns ? 'shopt -s expand_aliases; ' : '',
    lastExitCode ? `(exit ${lastExitCode}); ` : '',
    script.command,
  ].join('')
  const result = await bash
    .exec(command, { cwd: start, env: { PWD: start, OLDPWD: variables.OLDPWD ?? start }, rawScript: true })
    .catch((error: unknown) => ({
      stdout: '',
      stderr: `bash: ${messageOf(error)}\n`,
      exitCode: 1,
      env: variables,
    }))
  next = undefined
  show(result.stdout + result.stderr)
  if (!project.isSaved) await save()

  const session: Session = {
    cwd: result.env.PWD ?? start,
    variables: { ...result.env },
    lastExitCode: result.exitCode,
    temp: await system.temp(),
  }
  return { exitCode: result.exitCode || Number(lostWrites), session }
}

/** Unlike a timer, a message has no least delay. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel()
  port2.postMessage(null)
  return new Promise((done) => (port1.onmessage = done)).then(() => port1.close())
}

const commandsOf = (context: ShellContext): Command[] => [
  gitCommand(context),
  lsCommand(context),
  ...grepCommands(context),
  ...jobCommands(context),
  ...nestingCommands(context),
  ...nodeCommands(context),
]
