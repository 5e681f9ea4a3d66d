// Imports outside JavaScript are found by their spelling, and resolved by each language's usual layout.
import { basename, dirname, extension, joinPath } from '../../fs/path'
import type { GraphEdge } from '../../protocol/code'
import { foldersAbove, joinRelative } from '../language/disk'

export type Target = Pick<GraphEdge, 'to' | 'external'>

interface Project {
  read(path: string): string
  has(path: string): boolean
  filesIn(folder: string): string[]
}

/** Each import as written, with the files that it names. */
type Reader = (path: string, project: Project) => [written: string, files: string[]][]

const captures = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match[1]!)

const firstOf = (candidates: string[], project: Project): string[] =>
  candidates.filter(project.has).slice(0, 1)

const python: Reader = (path, project) => {
  const text = project.read(path).replace(/("""|''')[^]*?\1|#.*/g, '')
  const names = (list: string) => list.split(',').flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? [])
  function find(module: string): string[] {
    const dots = /^\.*/.exec(module)![0].length
    const roots =
      dots > 0 ? foldersAbove(path).slice(dots - 1, dots) : [...foldersAbove(path).reverse(), 'src']
    const bases = roots.map((root) => joinRelative(root, module.slice(dots).replaceAll('.', '/')))
    return firstOf(
      bases.flatMap((base) => [`${base}.py`, joinPath(base, '__init__.py')]),
      project,
    )
  }
  const plain = captures(text, /^[ \t]*import (.+)/gm).flatMap(names)
  const from = Array.from(
    text.matchAll(/^[ \t]*from ([\w.]+) import (\([^)]*\)|.+)/gm),
    ([, module = '', list = '']): [string, string[]] => [
      module,
      [module, ...names(list).map((name) => module + (module.endsWith('.') ? '' : '.') + name)].flatMap(find),
    ],
  )
  return [...plain.map((module): [string, string[]] => [module, find(module)]), ...from]
}

const go: Reader = (path, project) => {
  const root = foldersAbove(path).find((folder) => project.has(joinPath(folder, 'go.mod')))
  const module =
    root === undefined ? undefined : /^module (\S+)/m.exec(project.read(joinPath(root, 'go.mod')))?.[1]
  return captures(project.read(path), /^import (\([^)]*\)|.+)/gm)
    .flatMap((block) => captures(block, /"([^"]+)"/g))
    .map((name) => {
      const isOwn = module !== undefined && `${name}/`.startsWith(`${module}/`)
      const files = isOwn ? project.filesIn(joinRelative(root!, name.slice(module.length))) : []
      return [name, files.filter((file) => /(?<!_test)\.go$/.test(file))]
    })
}

const rust: Reader = (path, project) => {
  const text = project.read(path)
  const own = /^(mod|lib|main)\.rs$/.test(basename(path)) ? dirname(path) : path.slice(0, -'.rs'.length)
  const crate = foldersAbove(path).find((folder) =>
    ['lib.rs', 'main.rs'].some((name) => project.has(joinPath(folder, name))),
  )
  const roots = new Map([
    ['crate', crate],
    ['super', dirname(own)],
  ])
  const modules = captures(text, /^[ \t]*(?:pub\S* )?mod (\w+);/gm)
  const uses = captures(text, /^[ \t]*(?:pub\S* )?use ([^;]+);/gm).flatMap((use) => {
    const [prefix = '', group] = use.replace(/\s+as\s+\w+|\s/g, '').split(/\{(.*)\}/)
    return group
      ? group
          .replace(/::\{[^}]*\}/g, '')
          .split(',')
          .map((name) => prefix + name)
      : [prefix]
  })
  return [...modules, ...uses].map((use) => {
    const names = use.split('::')
    const root = roots.get(names[0]!)
    const steps = root !== undefined || names[0] === 'self' ? names.slice(1) : names
    const bases = steps.map((_, at) => joinPath(root ?? own, steps.slice(0, steps.length - at).join('/')))
    const candidates = [...bases, ...(root === undefined ? [] : [root])].flatMap((base) => [
      `${base}.rs`,
      joinPath(base, 'mod.rs'),
      joinPath(base, 'lib.rs'),
    ])
    return [names[0]!, firstOf(candidates, project)]
  })
}

const java: Reader = (path, project) =>
  captures(project.read(path), /^import (?:static )?([\w.*]+);/gm).map((name) => {
    const relative = name.replaceAll('.', '/')
    const bases = foldersAbove(path)
      .flatMap((root) => [root, root.replace('src/test/', 'src/main/')])
      .map((root) => joinPath(root, relative))
    const inPackage = name.endsWith('*') ? bases.flatMap((base) => project.filesIn(dirname(base))) : []
    return [
      name,
      [
        ...inPackage,
        ...firstOf(
          bases.flatMap((base) => [`${base}.java`, `${dirname(base)}.java`]),
          project,
        ),
      ],
    ]
  })

const links =
  (pattern: RegExp): Reader =>
  (path, project) =>
    captures(project.read(path), pattern).map((url) => {
      const roots = url.startsWith('/') ? [dirname(path), '', 'public'] : [dirname(path)]
      return [
        url,
        firstOf(
          roots.map((root) => joinRelative(root, url.replace(/[?#].*/, ''))),
          project,
        ),
      ]
    })

const READERS = new Map<string, Reader>([
  ['py', python],
  ['go', go],
  ['rs', rust],
  ['java', java],
  ['css', links(/@import\s+(?:url\()?["']?([^"')\s;]+)/g)],
  ['html', links(/<(?:script|link)\b[^<>]*?\b(?:src|href)=["']?([^"'\s>]+)/gi)],
])

export const hasImports = (path: string): boolean => READERS.has(extension(path))

export function importsOutsideScripts(
  paths: readonly string[],
  read: Project['read'],
): (path: string) => Target[] {
  const folders = new Map<string, string[]>()
  for (const path of paths)
    folders
      .set(dirname(path), folders.get(dirname(path)) ?? [])
      .get(dirname(path))!
      .push(path)
  const all = new Set(paths)
  const project: Project = {
    read,
    has: (path) => all.has(path),
    filesIn: (folder) => folders.get(folder) ?? [],
  }
  return (path) =>
    (READERS.get(extension(path))?.(path, project) ?? []).flatMap(([written, files]): Target[] =>
      files.length > 0
        ? files.filter((to) => to !== path).map((to) => ({ to, external: false }))
        : [{ to: written, external: true }],
    )
}
