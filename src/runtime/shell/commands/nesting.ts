// Commands that run a script of their own, made to stream it where their output is on the screen.

import { defineCommand, type Command } from 'just-bash/browser'
import { quoteWord } from '../../../protocol/engine'
import { environmentOf, failed, isOnScreen, stdinOf, type ShellContext } from './context'

const SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600 }

export const nestingCommands = (context: ShellContext): Command[] => [
  ...['bash', 'sh'].map((name) =>
    defineCommand(name, (args, call) =>
      context.nested(isOnScreen(name, call), () => call.origCommand!(args)),
    ),
  ),

  // just-bash's own does not pass the environment on.
  defineCommand('timeout', async (args, call) => {
    const [duration = '', ...words] = args
    const [, amount, unit = ''] = /^([\d.]+)([smh]?)$/.exec(duration) ?? []
    if (!Number(amount)) return call.origCommand!(args)
    if (words.length === 0) return failed('timeout: missing command', 125)
    const signal = AbortSignal.timeout(Math.ceil(Number(amount) * SECONDS[unit]! * 1000))
    const options = { cwd: call.cwd, env: environmentOf(call), stdin: stdinOf(call), signal }
    const result = await context.nested(isOnScreen('timeout', call), () =>
      call.exec!(words.map(quoteWord).join(' '), options),
    )
    return signal.aborted ? { stdout: result.stdout, stderr: '', exitCode: 124 } : result
  }),
]
