import { Bash } from 'just-bash/browser'
import type { Judgement } from '../../protocol/shell'
import { needsRegistry } from '../packages/commands'
import { onlyReads } from './read-only'
import {
  BIN_PATH,
  bodiesOf,
  literalOf,
  NODE_PROGRAMS,
  simpleCommandsIn,
  type CommandNode,
  type Redirection,
  type SimpleCommand,
  type Statement,
  type Word,
  type WordPart,
} from './syntax'

/** Commands whose arguments are another command. */
const WRAPPERS = new Set(['env', 'time', 'timeout', 'xargs', 'command', 'exec'])

/** Stands for an argument that only running the command would tell. */
const UNKNOWN = '…'

/** A variable of the script's own. Those in capitals, such as PATH, steer the shell. */
const OWN_VARIABLE = /^[a-z][a-z\d_]*$/

let parser: Bash | undefined

/** Throws for a command that does not parse. */
export function judge(command: string): Judgement {
  const { ast } = (parser ??= new Bash()).transform(command)
  const calls = simpleCommandsIn(ast).map(unwrap)
  return {
    readOnly: statementsRead(ast.statements),
    git: calls.filter(([name]) => name === 'git').map((words) => words.slice(1)),
    usesNode: calls.some(([name = '']) => isNodeProgram(name)),
    installs: calls.some(([name, ...args]) => name === 'npm' && needsRegistry(args)),
  }
}

const isNodeProgram = (name: string): boolean => NODE_PROGRAMS.includes(name) || BIN_PATH.test(name)

function unwrap({ name, args }: SimpleCommand): string[] {
  const words = [name, ...args].map((word) => literalOf(word) ?? UNKNOWN)
  if (!WRAPPERS.has(words[0]!)) return words
  const wrapped = words.findIndex((word) => word === 'git' || isNodeProgram(word))
  return words.slice(Math.max(0, wrapped))
}

function statementsRead(statements: Statement[]): boolean {
  return statements.every(
    ({ background, pipelines }) =>
      !background && pipelines.every(({ commands }) => commands.every(commandReads)),
  )
}

function commandReads(command: CommandNode): boolean {
  if (!command.redirections.every(redirectionReads) || !bodiesOf(command).every(statementsRead)) return false
  switch (command.type) {
    case 'SimpleCommand':
      return simpleCommandReads(command)
    case 'For':
      return OWN_VARIABLE.test(command.variable) && (command.words ?? []).every(expansionReads)
    case 'If':
    case 'While':
    case 'Subshell':
    case 'Group':
      return true
    default:
      return false
  }
}

function simpleCommandReads({ assignments, name, args }: SimpleCommand): boolean {
  const assignsOwn = assignments.every(
    (it) => OWN_VARIABLE.test(it.name) && !it.array && (!it.value || expansionReads(it.value)),
  )
  if (!assignsOwn || !args.every(expansionReads)) return false
  if (!name) return true
  const program = literalOf(name)
  const known = args.map(argumentOf)
  if (program === 'git') return !known.includes(undefined)
  if (program === 'read') return known.every((arg) => arg === '-r' || OWN_VARIABLE.test(arg ?? ''))
  return program !== undefined && onlyReads(program, known)
}

/** A pattern below a named folder expands to paths, and never to a flag or a script. */
function argumentOf(word: Word): string | undefined {
  const [first] = word.parts
  const isPaths =
    first?.type === 'Literal' &&
    /^[\w.][\w.-]*\//.test(first.value) &&
    word.parts.every(({ type }) => type === 'Literal' || type === 'Glob')
  return literalOf(word) ?? (isPaths ? UNKNOWN : undefined)
}

function redirectionReads({ operator, target, fdVariable }: Redirection): boolean {
  if (fdVariable) return false
  if (target.type === 'HereDoc') return expansionReads(target.content)
  if (operator === '<' || operator === '<<<') return expansionReads(target)
  const path = literalOf(target) ?? ''
  return path === '/dev/null' || (operator === '>&' && /^[12]$/.test(path))
}

const expansionReads = ({ parts }: { parts: WordPart[] }): boolean => parts.every(partReads)

function partReads(part: WordPart): boolean {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'Escaped':
    case 'TildeExpansion':
      return true
    case 'DoubleQuoted':
      return expansionReads(part)
    case 'Glob':
      return !/[$`]/.test(part.pattern)
    case 'BraceExpansion':
      return part.items.every((item) => item.type === 'Range' || expansionReads(item.word))
    case 'ParameterExpansion':
      return !part.operation && /^(\w+|\?)$/.test(part.parameter)
    case 'CommandSubstitution':
      return statementsRead(part.body.statements)
    case 'ProcessSubstitution':
      return part.direction === 'input' && statementsRead(part.body.statements)
    default:
      return false
  }
}
