import { defineCommand, type Command, type ExecResult } from 'just-bash/browser'
import { newHost } from '../../../protocol/first-use'
import { needsRegistry } from '../../packages/commands'
import { NODE_PROGRAMS } from '../syntax'
import {
  environmentOf,
  failed,
  isOnScreen,
  refuseUnasked,
  stdinOf,
  type Call,
  type ShellContext,
} from './context'
import { npm, npx, type Launcher } from './npm'

const TEST_RUN = /^(npx )?(vitest|jest)\b|^(npm|pnpm|yarn) (run )?(t|test)\b|^(node|tsx) .*--(run[ =])?test\b/

/** Tools that the embedded engine has built in, and that WebContainer takes from node_modules. */
const PACKAGE_BINS = ['vitest', 'vite', 'tsx']

export function nodeCommands(context: ShellContext): Command[] {
  let depth = 0
  return NODE_PROGRAMS.map((name) =>
    defineCommand(name, async (args, call) => {
      depth++
      const result = await runNodeProgram(name, args, call, context).finally(() => depth--)
      const isTestRun = depth === 0 && TEST_RUN.test([name, ...args].join(' '))
      if (isTestRun && result.exitCode !== 0) await context.host.testsFailed()
      return result
    }),
  )
}

async function runNodeProgram(
  name: string,
  args: string[],
  call: Call,
  context: ShellContext,
): Promise<ExecResult> {
  if (args[0]?.startsWith('/tmp/')) {
    return failed(
      `${name} sees only the project's files, and not /tmp. Put the file in the project, or use node -e.`,
    )
  }
  const launcher = launcherOf(name, call, context)
  if ((await context.host.engine()) === 'webcontainer') {
    return launcher.program(PACKAGE_BINS.includes(name) ? ['npx', name, ...args] : [name, ...args])
  }
  if (name === 'npm') {
    const hosts = needsRegistry(args) ? [newHost(await context.host.registryHost())] : []
    return refuseUnasked(hosts, context.script) ?? npm(args, launcher)
  }
  if (name === 'node' && /^--run(=|$)/.test(args[0] ?? '')) {
    const script = /(?<==).+/.exec(args[0]!) ?? []
    return npm(['run', '--silent', '--ignore-scripts', ...script, ...args.slice(1)], launcher)
  }
  if (name === 'npx') return npx(args, launcher)
  if (name === 'node' || PACKAGE_BINS.includes(name)) return launcher.program([name, ...args])
  return failed(`${name} needs WebContainer. The embedded engine has npm: use that instead.`, 127)
}

function launcherOf(name: string, call: Call, context: ShellContext): Launcher {
  const { host, project, script, show } = context
  const onScreen = isOnScreen(name, call)
  return {
    call,
    builtIn: ['node', ...PACKAGE_BINS],

    async program(argv) {
      const held = { stdout: '', stderr: '' }
      const colour = onScreen && script.columns ? { FORCE_COLOR: '1' } : undefined
      await project.save()
      const exitCode = await host.runProgram(
        { argv, cwd: call.cwd, env: { ...colour, ...environmentOf(call) }, stdin: stdinOf(call) },
        (stream, text) => (onScreen ? show(text) : void (held[stream] += text)),
        call.signal ?? new AbortController().signal,
      )
      await project.save()
      return { ...held, exitCode }
    },

    async script(command, cwd, variables, banner) {
      const exec = () =>
        call.exec!(command, {
          cwd,
          env: { ...environmentOf(call), ...variables, PWD: cwd },
          stdin: stdinOf(call),
          signal: call.signal,
        })
      if (onScreen) show(banner)
      const result = await context.nested(onScreen, exec)
      return onScreen ? result : { ...result, stdout: banner + result.stdout }
    },

    addBin(bin, file) {
      if (NODE_PROGRAMS.includes(bin)) return
      context.add(
        defineCommand(bin, (args, own) => launcherOf(bin, own, context).program(['node', file, ...args])),
      )
    },
  }
}
