// just-bash returns a script's output when it ends, and runs `&` in the foreground. These rewrites of its
// syntax tree make it stream, and hand background jobs to the main thread.

import { plural } from '../../fs/text'
import {
  BIN_PATH,
  bodiesOf,
  literalOf,
  nodesIn,
  simpleCommandsIn,
  wordOf,
  type CommandNode,
  type Redirection,
  type ScriptNode,
  type SimpleCommand,
  type Statement,
  type WordPart,
} from './syntax'
import { SCREEN } from './system-fs'

/** Set, to the command's own name, for a command whose output goes straight to the screen. */
export const ON_SCREEN = 'LATCH_ON_SCREEN'

export const START_JOB = 'latch-start-job'

const toScreen = (fd: number): Redirection => ({
  type: 'Redirection',
  fd,
  operator: '>>',
  target: wordOf(SCREEN),
})

const calls = (script: ScriptNode, name: string): boolean =>
  simpleCommandsIn(script).some((command) => literalOf(command.name) === name)

/** A package's bin is JavaScript, which just-bash would take for a shell script. */
export function runBinsWithNpx(script: ScriptNode): void {
  for (const command of simpleCommandsIn(script)) {
    const bin = BIN_PATH.exec(literalOf(command.name) ?? '')?.[1]
    if (bin) Object.assign(command, { name: wordOf('npx'), args: [wordOf(bin), ...command.args] })
  }
}

const LONGEST_RANGE = 10_000

/** just-bash would end a longer range early, without a word. */
export function refuseLongRanges(script: ScriptNode): void {
  const braces = nodesIn<Extract<WordPart, { type: 'BraceExpansion' }>>(script, 'BraceExpansion')
  for (const item of braces.flatMap(({ items }) => items)) {
    if (item.type !== 'Range') continue
    if (Math.abs((Number(item.end) - Number(item.start)) / (item.step || 1)) >= LONGEST_RANGE) {
      const most = plural(LONGEST_RANGE, 'number')
      throw new Error(`{${item.start}..${item.end}}: a range may hold at most ${most}. Use seq.`)
    }
  }
}

/** A script that waits for its jobs gets the same result from running them in turn, and is left alone. */
export function detachJobs(script: ScriptNode): void {
  if (calls(script, 'wait')) return
  script.statements = script.statements.map((statement) => {
    if (!statement.background || !statement.sourceText) return statement
    const args = [wordOf(statement.sourceText.replace(/\s*&\s*$/, ''))]
    const start: SimpleCommand = {
      type: 'SimpleCommand',
      name: wordOf(START_JOB),
      args,
      assignments: [],
      redirections: [],
    }
    const pipeline = { type: 'Pipeline' as const, commands: [start], negated: false }
    return { ...statement, background: false, operators: [], pipelines: [pipeline] }
  })
}

/**
 * Redirects to the screen each command whose output would end up there. A command's own redirections come
 * later, and so still win. Those that `exec` makes would not, so a script with one is left alone.
 */
export function streamOutput(script: ScriptNode, streams: (name: string) => boolean): void {
  const visit = (statements: Statement[]) => {
    for (const { commands } of statements.flatMap(({ pipelines }) => pipelines)) {
      const last = commands.at(-1)
      if (last) redirect(last)
    }
  }
  const redirect = (command: CommandNode) => {
    if (command.type === 'FunctionDef') return
    const reachesScreen = command.redirections.every(leavesOutputAlone)
    if (reachesScreen) bodiesOf(command).forEach(visit)
    command.redirections.unshift(toScreen(1), toScreen(2))
    const name = command.type === 'SimpleCommand' ? literalOf(command.name) : undefined
    if (reachesScreen && command.type === 'SimpleCommand' && name && streams(name)) {
      command.assignments.push({
        type: 'Assignment',
        name: ON_SCREEN,
        value: wordOf(name),
        append: false,
        array: null,
      })
    }
  }
  if (!calls(script, 'exec')) visit(script.statements)
}

function leavesOutputAlone({ fd, operator, target }: Redirection): boolean {
  if (operator === '>&') return fd === 2 && target.type === 'Word' && literalOf(target) === '1'
  return ['<', '<<', '<<-', '<<<'].includes(operator)
}
