// A worker has no import maps, so the browser cannot link a project's modules. Each ES module becomes a
// generator instead, which yields its requests and is given namespaces. One that has no top-level `await`
// can then run synchronously, as `require` needs.
import {
  getLineInfo,
  parse,
  type AnyNode,
  type CallExpression,
  type Identifier,
  type Literal,
  type Program,
} from 'acorn'
import { ancestor } from 'acorn-walk'
import { analyze } from 'eslint-scope'
import MagicString from 'magic-string'

/** What a module's body yields: a specifier, the names it needs, and whether it re-exports them all. */
export type Request = [specifier: string, names: string[], exportsAll?: true]

export interface Rewritten {
  /** The body of a generator that has `$export`, `$meta` and `$mport` in scope. */
  body: MagicString
  isAsync: boolean
  specifiers: string[]
}

const HOISTED_CALLS = new Set(['mock', 'unmock', 'hoisted'])

const quote = JSON.stringify

const nameOf = (node: Identifier | Literal): string =>
  node.type === 'Identifier' ? node.name : String(node.value)

export function rewriteModule(code: string): Rewritten {
  const program = parse(code, { ecmaVersion: 'latest', sourceType: 'module', ranges: true })
  const body = new MagicString(code)
  const requests: Request[] = []
  /** The expression for each imported name. */
  const imported = new Map<string, string>()
  const exported: [name: string, local: string][] = []

  const request = (source: Literal, names: string[], exportsAll?: true) =>
    `$import${requests.push([nameOf(source), names, ...(exportsAll ? [true] : [])] as Request) - 1}`
  const drop = (node: AnyNode) => body.update(node.start, node.end, ';')

  for (const node of program.body) {
    if (node.type === 'ImportDeclaration') {
      const names: string[] = []
      const namespace = request(node.source, names)
      for (const specifier of node.specifiers) {
        if (specifier.type === 'ImportNamespaceSpecifier') imported.set(specifier.local.name, namespace)
        else {
          names.push(specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : 'default')
          imported.set(specifier.local.name, member(namespace, names.at(-1)!))
        }
      }
      drop(node)
    } else if (node.type === 'ExportAllDeclaration') {
      if (node.exported) exported.push([nameOf(node.exported), request(node.source, [])])
      else request(node.source, [], true)
      drop(node)
    } else if (node.type === 'ExportNamedDeclaration' && node.declaration) {
      for (const name of declaredBy(node.declaration)) exported.push([name, name])
      body.update(node.start, node.declaration.start, ';')
    } else if (node.type === 'ExportNamedDeclaration') {
      const locals = node.specifiers.map(({ local }) => nameOf(local))
      const from = node.source && request(node.source, locals)
      node.specifiers.forEach((it, at) =>
        exported.push([nameOf(it.exported), from ? member(from, locals[at]!) : locals[at]!]),
      )
      drop(node)
    } else if (node.type === 'ExportDefaultDeclaration') {
      const { declaration } = node
      const name = declaration.type.endsWith('Declaration')
        ? (declaration as { id?: Identifier }).id?.name
        : undefined
      const keywords = /^export(?:\s|\/\*[^]*?\*\/|\/\/.*)+default/.exec(
        code.slice(node.start, declaration.start),
      )![0]
      exported.push(['default', name ?? '$default'])
      if (name) body.update(node.start, declaration.start, ';')
      else if (declaration.type === 'FunctionDeclaration') {
        // It stays a declaration, so that a cycle can call it early.
        body.prepend("globalThis.Reflect.defineProperty($default, 'name', { value: 'default' });")
        body
          .update(node.start, declaration.start, ';')
          .appendLeft(code.indexOf('(', declaration.start), ' $default')
      } else {
        // A property gives an anonymous function or class its name.
        const end = node.end - Number(code[node.end - 1] === ';')
        body
          .update(node.start, node.start + keywords.length, ';const $default = { default:')
          .appendLeft(end, '}.default;')
      }
    }
  }

  const uses = imported.size > 0 ? usesOfImports(program) : new Set()
  const isAsync = rewriteExpressions(program, body, (node) => uses.has(node) && imported.get(node.name))

  const imports = requests.map((it, index) => `const $import${index} = yield ${quote(it)};`)
  const mocks = program.body.filter(isHoistedMock)
  const isEarly = (index: number) => mocks.length === 0 || requests[index]![0] === 'vitest'
  if (mocks.length > 0) {
    body.appendLeft(mocks.at(-1)!.end, `;${imports.filter((_, index) => !isEarly(index)).join('')}`)
    const anchor = program.body.find((node) => !mocks.includes(node))?.start ?? code.length
    for (const { start, end } of mocks)
      if (start > anchor) body.prependRight(start, ';').move(start, end, anchor)
  }
  const getters = exported.map(([name, local]) => `[${quote(name)}]: () => ${imported.get(local) ?? local}`)
  body.prepend(`$export({${getters.join()}});${imports.filter((_, index) => isEarly(index)).join('')}`)
  return { body, isAsync, specifiers: requests.map(([specifier]) => specifier) }
}

/** The identifiers that mean an import, and not some inner variable of the same name. */
function usesOfImports(program: Program): Set<unknown> {
  const options = {
    ecmaVersion: 2025,
    sourceType: 'module',
    optimistic: true,
    fallback: 'iteration',
  } as const
  const { variables } = analyze(program as never, options).globalScope!.childScopes[0]!
  const imports = variables.filter(({ defs }) => defs[0]?.type === 'ImportBinding')
  return new Set(imports.flatMap(({ references }) => references.map(({ identifier }) => identifier)))
}

function declaredBy(node: AnyNode | null): string[] {
  if (!node) return []
  if (node.type === 'Identifier') return [node.name]
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(declaredBy)
  if (node.type === 'ObjectPattern') return node.properties.flatMap(declaredBy)
  if (node.type === 'ArrayPattern') return node.elements.flatMap(declaredBy)
  if (node.type === 'Property') return declaredBy(node.value)
  if (node.type === 'AssignmentPattern') return declaredBy(node.left)
  if (node.type === 'RestElement') return declaredBy(node.argument)
  return 'id' in node && node.id ? declaredBy(node.id) : []
}

/** Returns whether it met a top-level `await`. */
function rewriteExpressions(
  program: Program,
  body: MagicString,
  importFor: (node: Identifier) => string | false | undefined,
): boolean {
  let isAsync = false
  const awaits = (above: AnyNode[]) => void (isAsync ||= !above.some(({ type }) => type.includes('Function')))

  function rewriteUse(node: Identifier, above: AnyNode[]): void {
    let text = importFor(node)
    if (!text) return
    const parent = above.at(-2)!
    if (parent.type === 'Property' && parent.shorthand) text = `${node.name}: ${text}`
    const callee = parent.type === 'CallExpression' ? parent.callee : 'tag' in parent && parent.tag
    // The comma keeps `this` undefined. A line that starts with a parenthesis would continue the one before.
    if (callee === node) text = `${startsListedStatement(node, above) ? ';' : ''}(0, ${text})`
    body.update(node.start, node.end, text)
  }

  ancestor(program, {
    Identifier: (node, _, above) => rewriteUse(node, above),
    Pattern: (node, _, above) => node.type === 'Identifier' && rewriteUse(node, above),
    MetaProperty: (node) => node.meta.name === 'import' && body.update(node.start, node.end, '$meta'),
    ImportExpression(node, _, above) {
      // In `vi.mock(import('./a'))`, the import is there only for its type.
      const parent = above.at(-2) as AnyNode
      const namesMock = /^(doM|m|doUnm|unm)ock$/.test(viMethod(parent) ?? '')
      body.update(node.start, node.start + 'import'.length, namesMock ? '' : '$mport')
    },
    CallExpression(node, _, above) {
      const method = viMethod(node) ?? ''
      if (!HOISTED_CALLS.has(method) || !above.some(({ type }) => /Function|Block/.test(type))) return
      const error = new SyntaxError(`vi.${method} is hoisted, so it must be at the top level of its file.`)
      throw Object.assign(error, { loc: getLineInfo(body.original, node.start) })
    },
    AwaitExpression: (_, __, above) => awaits(above),
    ForOfStatement: (node, _, above) => node.await && awaits(above),
    VariableDeclaration: (node, _, above) => node.kind === 'await using' && awaits(above),
  })
  return isAsync
}

function startsListedStatement(node: AnyNode, above: AnyNode[]): boolean {
  const index = above.findLastIndex(
    ({ type, start }) => type === 'ExpressionStatement' && start === node.start,
  )
  return /^(Program|BlockStatement|StaticBlock|SwitchCase|SwitchStatement)$/.test(
    above[index - 1]?.type ?? '',
  )
}

function member(namespace: string, name: string): string {
  return /^[a-z_$][\w$]*$/i.test(name) ? `${namespace}.${name}` : `${namespace}[${quote(name)}]`
}

/** Vitest runs these calls before the module's imports. */
function isHoistedMock(statement: AnyNode): boolean {
  const value =
    statement.type === 'VariableDeclaration'
      ? statement.declarations[0]!.init
      : statement.type === 'ExpressionStatement' && statement.expression
  if (!value) return false
  return HOISTED_CALLS.has(viMethod(value.type === 'AwaitExpression' ? value.argument : value) ?? '')
}

function viMethod(node: AnyNode): string | undefined {
  const callee: CallExpression['callee'] | false = node.type === 'CallExpression' && node.callee
  if (!callee || callee.type !== 'MemberExpression') return undefined
  const { object, property } = callee
  return object.type === 'Identifier' && object.name === 'vi' && property.type === 'Identifier'
    ? property.name
    : undefined
}
