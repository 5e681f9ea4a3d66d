import { parse } from 'jsonc-parser'
import ts from 'typescript-6'
import * as z from 'zod/mini'
import { joinPath } from '../../fs/path'
import { foldersAbove, type Disk } from './disk'

const ranges = z.prefault(z.record(z.string(), z.string()), {})
const manifestSchema = z.object({ dependencies: ranges, devDependencies: ranges, peerDependencies: ranges })

/** Each package that a package.json above `path` lists, with its range. */
export function listedPackages(disk: Disk, path: string): Map<string, string> {
  return new Map(
    foldersAbove(path)
      .reverse()
      .flatMap((folder) =>
        Object.values(
          manifestSchema.safeParse(parse(disk.read(joinPath(folder, 'package.json')) ?? '')).data ?? {},
        ),
      )
      .flatMap((listed) => Object.entries(listed)),
  )
}

export function missingPackages(disk: Disk, path: string): string[] {
  const isInstalled = (name: string) =>
    foldersAbove(path).some((folder) => disk.stat(joinPath(folder, `node_modules/${name}`)))
  return [...listedPackages(disk, path).keys()].filter((name) => !isInstalled(name))
}

const packageOf = (specifier: string): string =>
  specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')

const NO_MODULE = new Set([2307, 2664, 2688, 2792, 2875, 2882, 7016])
const NO_GLOBALS = new Set([2503, 2580, 2582, 2591, 2593, 2874, 7026])
const IMPLICIT_ANY = new Set([7006, 7019, 7031])
const NO_NAME = new Set([2304, 2584])
const NO_PROPERTY = 2339
const NODE_GLOBAL =
  /^(console|__dirname|__filename|global|fetch|URL\w*|Text(En|De)coder|Abort\w+|(set|clear)(Timeout|Interval|Immediate)|performance|structuredClone)$/

/** Whether installing `missing` could be expected to make an error go away. */
export function followsFromMissing(
  { code, file, start = 0, length = 0, messageText }: ts.Diagnostic,
  missing: readonly string[],
): boolean {
  if (missing.length === 0 || !file) return false
  const message = ts.flattenDiagnosticMessageText(messageText, '\n')
  if (NO_MODULE.has(code)) {
    const specifier = /'([^']+)'/.exec(message)?.[1] ?? ''
    const name = packageOf(specifier)
    if (missing.includes(name) || missing.includes(`@types/${name.replace('@', '').replace('/', '__')}`))
      return true
    // A bundler's types declare what importing a style sheet or an image gives.
    return /^(node|virtual):|\.(s?css|less|svg|png|jpe?g|gif|webp|vue|svelte)$|\?\w+$/.test(specifier)
  }
  if (IMPLICIT_ANY.has(code)) return isInCallback(file, start)
  if (NO_NAME.has(code))
    return missing.includes('@types/node') && NODE_GLOBAL.test(file.text.slice(start, start + length))
  return NO_GLOBALS.has(code) || (code === NO_PROPERTY && message.includes("'ImportMeta'"))
}

/** A callback's parameters get their types from what it is passed to. */
function isInCallback(file: ts.SourceFile, position: number): boolean {
  let owner: ts.Node | undefined
  const visit = (node: ts.Node): void => {
    if (node.pos > position || node.end <= position) return
    if (ts.isFunctionLike(node)) owner = node
    node.forEachChild(visit)
  }
  visit(file)
  if (!owner || ts.isFunctionDeclaration(owner) || ts.isClassLike(owner.parent)) return false
  return !ts.isVariableDeclaration(owner.parent) || owner.parent.type !== undefined
}
