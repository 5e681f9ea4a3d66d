import type { Bash } from 'just-bash/browser'

// just-bash exports the types of its syntax tree only from its Node entry.
export type ScriptNode = ReturnType<Bash['transform']>['ast']
export type Statement = ScriptNode['statements'][number]
export type CommandNode = Statement['pipelines'][number]['commands'][number]
export type SimpleCommand = Extract<CommandNode, { type: 'SimpleCommand' }>
export type Redirection = SimpleCommand['redirections'][number]
export type Word = SimpleCommand['args'][number]
export type WordPart = Word['parts'][number]

/** The commands that run in a Node engine. */
export const NODE_PROGRAMS = ['node', 'npm', 'npx', 'pnpm', 'yarn', 'vitest', 'vite', 'tsx']

/** Matches the path of a package's bin, and captures its name. */
export const BIN_PATH = /(?:^|\/)node_modules\/\.bin\/([^/]+)$/

export const wordOf = (value: string): Word => ({ type: 'Word', parts: [{ type: 'SingleQuoted', value }] })

/** What a word stands for, if that is fixed before it runs. */
export function literalOf(word: { parts: WordPart[] } | null | undefined): string | undefined {
  const texts = word?.parts.map((part) => {
    if (part.type === 'DoubleQuoted') return literalOf(part)
    if (part.type === 'Glob' && part.pattern === '[') return part.pattern
    return ['Literal', 'SingleQuoted', 'Escaped'].includes(part.type) && 'value' in part
      ? part.value
      : undefined
  })
  return texts?.includes(undefined) ? undefined : texts?.join('')
}

/** Every node of one type in a tree, however deep: in loops, functions and substitutions too. */
export function nodesIn<Node extends { type: string }>(node: unknown, type: Node['type']): Node[] {
  if (typeof node !== 'object' || node === null) return []
  const inner = Object.values(node).flatMap((child) => nodesIn<Node>(child, type))
  return 'type' in node && node.type === type ? [node as Node, ...inner] : inner
}

export const simpleCommandsIn = (node: unknown): SimpleCommand[] => nodesIn(node, 'SimpleCommand')

/** The lists of statements directly inside a compound command. A function's body is not one. */
export function bodiesOf(command: CommandNode): Statement[][] {
  switch (command.type) {
    case 'If':
      return [...command.clauses.flatMap(({ condition, body }) => [condition, body]), command.elseBody ?? []]
    case 'While':
    case 'Until':
      return [command.condition, command.body]
    case 'For':
    case 'CStyleFor':
    case 'Subshell':
    case 'Group':
      return [command.body]
    case 'Case':
      return command.items.map(({ body }) => body)
    default:
      return []
  }
}
