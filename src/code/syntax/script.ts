import type { SyntaxNode } from '@lezer/common'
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
