import { TreeFragment, type SyntaxNode, type Tree } from '@lezer/common'
import { parser } from '@lezer/javascript'
import type { Grammar } from './grammar'
import { faultsIn, spansIn } from './lezer'

const PARSERS = {
  ts: parser.configure({ dialect: 'ts' }),
  tsx: parser.configure({ dialect: 'ts jsx' }),
  js: parser.configure({ dialect: 'jsx' }),
}

const KINDS: Record<string, string> = {
  FunctionDeclaration: 'function',
  AmbientFunctionDeclaration: 'function',
  ClassDeclaration: 'class',
  MethodDeclaration: 'method',
  PropertyDeclaration: 'property',
  InterfaceDeclaration: 'interface',
  TypeAliasDeclaration: 'type',
  EnumDeclaration: 'enum',
  NamespaceDeclaration: 'namespace',
  VariableDeclaration: 'variable',
}

/** Comments that the type checker reads. In JavaScript, that is all of JSDoc. */
const DIRECTIVE = { ts: /@ts-|@jsx|<reference/, js: /@|<reference/ }

const dialectOf = (path: string) => (/\.[cm]?ts$/i.test(path) ? 'ts' : /\.tsx$/i.test(path) ? 'tsx' : 'js')

export function scriptGrammar(path: string): Grammar {
  const parse = (text: string) => PARSERS[dialectOf(path)].parse(text)
  return {
    faults: (text) => faultsIn(parse(text), text),
    symbols: (text) => spansIn(parse(text), (node) => identify(node, text)),
  }
}

function identify(node: SyntaxNode, text: string) {
  const kind = KINDS[node.name]
  if (!kind || (kind === 'variable' && !/^(Script|ExportDeclaration)$/.test(node.parent!.name)))
    return undefined
  const name = ['VariableDefinition', 'TypeDefinition', 'PropertyDefinition', 'PrivatePropertyDefinition']
    .flatMap((type) => node.getChild(type) ?? [])
    .at(0)
  const isFunction = node.getChild('ArrowFunction') ?? node.getChild('FunctionExpression')
  return name && { name: text.slice(name.from, name.to), kind: isFunction ? 'function' : kind }
}

/** A first look at an edit, which parses the new text only where it differs. */
export function reviewEdit(path: string, before: string, after: string): 'comments' | 'code' | 'suspect' {
  const dialect = dialectOf(path)
  const shorter = Math.min(before.length, after.length)
  let from = 0
  while (from < shorter && before[from] === after[from]) from++
  let tail = 0
  while (tail < shorter - from && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  const edit = { fromA: from, toA: before.length - tail, fromB: from, toB: after.length - tail }

  const old = PARSERS[dialect].parse(before)
  const tree = PARSERS[dialect].parse(after, TreeFragment.applyChanges(TreeFragment.addTree(old), [edit]))
  const directive = DIRECTIVE[dialect === 'js' ? 'js' : 'ts']
  if (codeOf(old, before, directive) === codeOf(tree, after, directive)) return 'comments'
  return faultsIn(tree, after).length > 0 ? 'suspect' : 'code'
}

/** The text with each run of plain comments as one gap, which is a line end if it spans one. */
function codeOf(tree: Tree, text: string, directive: RegExp): string {
  let code = ''
  let end = 0
  tree.iterate({
    enter({ name, from, to }) {
      if (!name.endsWith('Comment') || directive.test(text.slice(from, to))) return
      code += text.slice(end, from) + (text.slice(from, to).includes('\n') ? '\n' : ' ')
      end = to
    },
  })
  return (code + text.slice(end)).replace(/\s+/g, (gap) => (gap.includes('\n') ? '\n' : gap)).trim()
}
