import { parse, type AnyNode } from 'acorn'
import { full as walk } from 'acorn-walk'
import { messageOf } from '../../fs/text'
import { loadEsbuild, loaderOf } from '../compile/esbuild'

/** What can be learnt from a Vite config without running it. */
export interface ViteConfig {
  framework?: 'react' | 'solid'
  /** To paths from the config's folder, or to other packages. */
  aliases: [find: string, replacement: string][]
  base?: string
  root?: string
  publicDir?: string
  outDir?: string
  /** Options that would change the page, and have no effect here. */
  ignored: string[]
}

const FRAMEWORK_PLUGINS = new Map<unknown, ViteConfig['framework']>([
  ['@vitejs/plugin-react', 'react'],
  ['@vitejs/plugin-react-swc', 'react'],
  ['@solidjs/vite-plugin', 'solid'],
  ['vite-plugin-solid', 'solid'],
])

const IGNORED_OPTIONS = ['define', 'css', 'envPrefix', 'envDir', 'esbuild', 'oxc']

export const needsWebContainer = (what: string): Error =>
  new Error(
    `${what}, which the embedded engine cannot run. Run it from the terminal with WebContainer as the engine.`,
  )

export async function readViteConfig(path: string, source: string): Promise<ViteConfig> {
  const esbuild = await loadEsbuild()
  const { code } = await esbuild.transform(source, { loader: loaderOf(path) }).catch((error: unknown) => {
    throw new Error(`${path} is not valid: ${messageOf(error)}`)
  })
  const imports = new Map<string, unknown>()
  const constants = new Map<string, AnyNode>()
  let exported: AnyNode | undefined
  walk(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), (node) => {
    if (node.type === 'ImportDeclaration') {
      for (const { local } of node.specifiers) imports.set(local.name, node.source.value)
    }
    if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier' && node.init) {
      constants.set(node.id.name, node.init)
    }
    if (node.type === 'ExportDefaultDeclaration') exported = node.declaration as AnyNode
  })

  /** Sees through constants, `defineConfig(…)` and a function that returns the config. */
  function valueOf(node: AnyNode | null | undefined, depth = 0): AnyNode | undefined {
    const next = (inner: AnyNode | null | undefined) => (depth < 10 ? valueOf(inner, depth + 1) : undefined)
    if (node?.type === 'Identifier' && constants.has(node.name)) return next(constants.get(node.name))
    if (node?.type === 'CallExpression' && textOf(node.callee) === 'defineConfig')
      return next(node.arguments[0])
    if (node?.type === 'ArrowFunctionExpression' || node?.type === 'FunctionExpression')
      return next(node.body)
    if (node?.type === 'BlockStatement')
      return next(node.body.findLast(({ type }) => type === 'ReturnStatement'))
    return node?.type === 'ReturnStatement' ? next(node.argument) : (node ?? undefined)
  }
  const textOf = (node: AnyNode) => code.slice(node.start, node.end)
  const itemsOf = (node: AnyNode | undefined) =>
    (node?.type === 'ArrayExpression' ? node.elements : [node]).flatMap((item) => valueOf(item) ?? [])
  const fieldsOf = (node: AnyNode | undefined) =>
    new Map(
      (node?.type === 'ObjectExpression' ? node.properties : []).flatMap((it) =>
        it.type === 'Property' ? [[stringIn(it.key) ?? textOf(it.key), valueOf(it.value)] as const] : [],
      ),
    )

  const object = valueOf(exported)
  if (object?.type !== 'ObjectExpression' || object.properties.some(({ type }) => type !== 'Property')) {
    throw needsWebContainer(`${path} works out its options with code`)
  }
  const config = fieldsOf(object)
  const frameworks = itemsOf(config.get('plugins')).map((plugin) => {
    const name = textOf(plugin.type === 'CallExpression' ? plugin.callee : plugin)
    const framework = FRAMEWORK_PLUGINS.get(imports.get(name))
    if (framework) return framework
    const known = imports.get(name)
    throw needsWebContainer(
      `${path} uses the Vite plugin ${typeof known === 'string' ? known : name.slice(0, 60)}`,
    )
  })

  const alias = fieldsOf(config.get('resolve')).get('alias')
  const pairs =
    alias?.type === 'ArrayExpression'
      ? itemsOf(alias).map(
          (it) => [stringIn(fieldsOf(it).get('find')), fieldsOf(it).get('replacement')] as const,
        )
      : [...fieldsOf(alias)]
  return {
    framework: frameworks[0],
    aliases: pairs.flatMap(([find, to]) => {
      const written = stringIn(to)
      if (!find || written === undefined) return []
      return [[find, to?.type === 'Literal' ? written : `./${written}`] as [string, string]]
    }),
    base: stringIn(config.get('base')),
    root: stringIn(config.get('root')),
    publicDir: stringIn(config.get('publicDir')),
    outDir: stringIn(fieldsOf(config.get('build')).get('outDir')),
    ignored: IGNORED_OPTIONS.filter((option) => config.has(option)),
  }
}

/** A string, or the path in an expression such as `resolve(__dirname, 'src')` or `new URL('./src', …)`. */
function stringIn(node: AnyNode | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined
  if (node?.type === 'MemberExpression' && node.object.type === 'NewExpression') return stringIn(node.object)
  if (node?.type !== 'CallExpression' && node?.type !== 'NewExpression') return undefined
  return node.arguments.flatMap((it) => stringIn(it) ?? []).join('/') || undefined
}
