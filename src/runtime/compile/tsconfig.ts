import { parse } from 'jsonc-parser'
import { dirname, joinPath } from '../../fs/path'
import { ancestors, relativeTo, type ModuleFiles } from './module-files'

/** As tsconfig.json has them, but `baseUrl` and the targets of `paths` start at the root. */
export interface CompilerOptions {
  baseUrl?: string
  paths?: Record<string, string[]>
  jsx?: string
  jsxImportSource?: string
  [option: string]: unknown
}

interface Tsconfig {
  extends?: string | string[]
  references?: { path: string }[]
  compilerOptions?: CompilerOptions
}

/** The options of the nearest tsconfig.json or jsconfig.json, with what it extends. */
export function compilerOptionsAt(files: ModuleFiles, folder: string): CompilerOptions {
  const path = ancestors(folder)
    .flatMap((above) => [joinPath(above, 'tsconfig.json'), joinPath(above, 'jsconfig.json')])
    .find((candidate) => files.kind(candidate) === 'file')
  return path ? readOptions(files, path, []) : {}
}

function readOptions(files: ModuleFiles, path: string, visited: string[]): CompilerOptions {
  if (visited.includes(path)) return {}
  const config: Tsconfig = parse(files.text(path) ?? '', [], { allowTrailingComma: true }) ?? {}
  const folder = dirname(path)
  // Vite's templates keep the app's options in the first file that tsconfig.json refers to.
  const bases = [config.extends ?? config.references?.[0]?.path ?? []].flat()
  const inherited: CompilerOptions = {}
  for (const base of bases) {
    const found = findBase(files, folder, base)
    if (found) Object.assign(inherited, readOptions(files, found, [...visited, path]))
  }

  const own = { ...config.compilerOptions }
  if (own.baseUrl !== undefined) own.baseUrl = relativeTo(folder, own.baseUrl)
  const root = own.baseUrl ?? inherited.baseUrl ?? folder
  own.paths &&= Object.fromEntries(
    Object.entries(own.paths).map(([alias, targets]) => [alias, targets.map((it) => relativeTo(root, it))]),
  )
  return { ...inherited, ...own }
}

function findBase(files: ModuleFiles, folder: string, base: string): string | undefined {
  const folders = base.startsWith('.')
    ? [folder]
    : ancestors(folder).map((it) => joinPath(it, 'node_modules'))
  return folders
    .map((it) => relativeTo(it, base))
    .flatMap((it) => [it, `${it}.json`, joinPath(it, 'tsconfig.json')])
    .find((candidate) => files.kind(candidate) === 'file')
}

/** The paths that `paths` and `baseUrl` offer for a bare specifier, best first. */
export function aliasedPaths({ paths = {}, baseUrl }: CompilerOptions, specifier: string): string[] {
  const [pattern] = Object.keys(paths)
    .map((alias) => ({ alias, parts: alias.split('*') }))
    .filter(({ parts: [start = '', end] }) =>
      end === undefined ? specifier === start : specifier.startsWith(start) && specifier.endsWith(end),
    )
    .toSorted((a, b) => b.parts[0]!.length - a.parts[0]!.length)
  if (!pattern) return baseUrl === undefined ? [] : [relativeTo(baseUrl, specifier)]
  const [start = '', end = ''] = pattern.parts
  const middle = specifier.slice(start.length, specifier.length - end.length)
  return paths[pattern.alias]!.map((target) => relativeTo('', target.split('*').join(middle)))
}
