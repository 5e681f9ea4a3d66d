// just-bash's grep and rg take seconds over a project. These do the usual searches of its files on cached
// text, and leave the rest (standard input, rarer options) to the originals.

import { defineCommand, type Command, type ExecResult } from 'just-bash/browser'
import picomatch from 'picomatch/posix'
import { LineMatcher } from '../../../fs/grep'
import { basename, dirname } from '../../../fs/path'
import { messageOf } from '../../../fs/text'
import { projectPathOf, resolvePath } from '../../../protocol/engine'
import { toJavaScript, type Dialect } from '../posix-pattern'
import { formatMatches, type Format, type Listing } from '../search'
import { failed, isOnScreen, printed, stdinOf, type Call, type ShellContext } from './context'
import { parseOptions, type Options } from './options'

const SHARED_OPTIONS = `e|regexp= i|ignore-case F|fixed-strings w|word-regexp n|line-number H|with-filename
  l|files-with-matches c|count q|quiet m|max-count= A|after-context= B|before-context= C|context=`
const GREP_OPTIONS = `${SHARED_OPTIONS} r|recursive|R E|extended-regexp P|perl-regexp h|no-filename I s
  include= exclude= exclude-dir=`
const RG_OPTIONS = `${SHARED_OPTIONS} g|glob= t|type= S|smart-case N|no-line-number no-heading hidden files`

const FILE_TYPES = new Map(
  Object.entries({
    ts: '*.{ts,tsx,cts,mts}',
    js: '*.{js,jsx,cjs,mjs,vue}',
    json: '*.json',
    md: '*.{md,mdx,markdown}',
    css: '*.{css,scss}',
    py: '*.{py,pyi}',
  }),
)

/** What differs between grep and rg. */
interface Flavour {
  dialect: Dialect
  list(root: string): Listing | Promise<Listing>
  /** Whether to search a file found in a folder, by its path below that folder and its name as shown. */
  keeps(below: string, name: string): boolean
  format: Partial<Format>
}

export const grepCommands = (context: ShellContext): Command[] =>
  ['grep', 'egrep', 'fgrep', 'rg'].map((name) =>
    defineCommand(name, async (args, call) => {
      const options = parseOptions(args, name === 'rg' ? RG_OPTIONS : GREP_OPTIONS)
      return (options && (await search(name, options, call, context))) ?? call.origCommand!(args)
    }),
  )

async function search(
  name: string,
  options: Options,
  call: Call,
  context: ShellContext,
): Promise<ExecResult | undefined> {
  const { project, search: cache, access } = context
  const operands = [...options.operands]
  const patterns = options.has('e') || options.has('files') ? options.values('e') : operands.splice(0, 1)
  if (patterns.length === 0 && !options.has('files')) return undefined
  const onScreen = isOnScreen(name, call)
  const coloured = onScreen && context.script.columns !== undefined
  const flavour = name === 'rg' ? rgFlavour(options, context, coloured) : grepFlavour(name, options, context)
  const recurses = name === 'rg' ? operands.length > 0 || stdinOf(call) === '' : options.has('r')
  // As a filter of one file, grep must pass its bytes on as they are.
  if (!flavour || (!recurses && (operands.length < 2 || options.has('h')))) return undefined

  if (!project.isSaved) await project.save()
  const files: [name: string, hash: string][] = []
  let searchesFolder = false
  let stderr = ''
  for (const operand of operands.length > 0 ? operands : ['']) {
    if (operand === '-') return undefined
    const root = projectPathOf(resolvePath(call.cwd, operand))
    const entry = root === undefined ? undefined : project.tree.stat(root)
    if (!entry && !(await call.fs.exists(resolvePath(call.cwd, operand)))) {
      stderr += `${name}: ${operand}: No such file or directory\n`
      continue
    }
    if (!entry || entry.mode === 'symlink' || (entry.mode === 'folder' && !recurses)) return undefined
    if (entry.mode !== 'folder') {
      await cache.load([[operand, entry]], access.files)
      if (name === 'rg' || flavour.keeps(basename(operand), operand)) files.push([operand, entry.hash])
      continue
    }
    searchesFolder = true
    const prefix = operand && operand.replace(/\/*$/, '/')
    const start = root ? root.length + 1 : 0
    const listing = (await flavour.list(root!)).filter(
      ([path, { mode }]) =>
        mode !== 'symlink' && flavour.keeps(path.slice(start), prefix + path.slice(start)),
    )
    if (!options.has('files')) await cache.load(listing, access.files)
    for (const [path, { hash }] of listing) files.push([prefix + path.slice(start), hash])
  }
  if (options.has('files')) return printed(files.map(([path]) => `${path}\n`).join(''), Number(!files.length))

  const format = { ...formatOf(options, searchesFolder || operands.length > 1), coloured, ...flavour.format }
  if (![format.before, format.after, format.most - 1].every((count) => count >= 0)) return undefined
  const texts = files.map(([path, hash]): [string, string] => [path, cache.texts.get(hash) ?? ''])
  try {
    const { output, found } = formatMatches(texts, matcherOf(patterns, options, flavour.dialect), format)
    const exitCode = stderr && !(found && options.has('q')) ? 2 : Number(!found)
    // ASCII is its own bytes, and saying so spares a pipe a slow conversion.
    const stdoutKind = onScreen || /[\u0080-\uffff]/.test(output) ? 'text' : 'bytes'
    return { stdout: output, stdoutKind, stderr: options.has('s') ? '' : stderr, exitCode }
  } catch (error) {
    return failed(`${name}: ${messageOf(error)}`, 2)
  }
}

function matcherOf(patterns: string[], options: Options, dialect: Dialect): LineMatcher {
  const lines = patterns.flatMap((pattern) => pattern.replace(/^\(\?i\)/, '').split('\n'))
  const source = lines.map((line) => toJavaScript(line, options.has('F') ? 'fixed' : dialect)).join('|')
  const ignoresCase =
    options.has('i') || patterns[0]!.startsWith('(?i)') || (options.has('S') && !/(?<!\\)[A-Z]/.test(source))
  if (!options.has('w')) return new LineMatcher(source, ignoresCase)
  return new LineMatcher(
    /^\w+$/.test(source) ? `\\b${source}\\b` : `(?<!\\w)(?:${source})(?!\\w)`,
    ignoresCase,
  )
}

function formatOf(options: Options, isSeveral: boolean): Omit<Format, 'coloured'> {
  const count = (name: string, otherwise: number) => Number(options.values(name).at(-1) ?? otherwise)
  return {
    shows: options.has('q') ? 'nothing' : options.has('l') ? 'names' : options.has('c') ? 'counts' : 'lines',
    withNames: options.has('H') || (isSeveral && !options.has('h')),
    withNumbers: options.has('n'),
    before: count('B', count('C', 0)),
    after: count('A', count('C', 0)),
    most: count('m', Infinity),
  }
}

/** A pattern with no slash is matched against a path's last name. */
function anyOf(globs: string[]): ((path: string) => boolean) | undefined {
  const matchers = globs.map((glob) => picomatch(glob, { dot: true, basename: !glob.includes('/') }))
  return globs.length > 0 ? (path) => matchers.some((matches) => matches(path)) : undefined
}

function someFolder(path: string, test: (folder: string) => boolean): boolean {
  return dirname(path) !== '' && (test(dirname(path)) || someFolder(dirname(path), test))
}

function grepFlavour(name: string, options: Options, { project, search: cache }: ShellContext): Flavour {
  const [included, excluded, inExcluded] = ['include', 'exclude', 'exclude-dir'].map((option) =>
    anyOf(options.values(option).map((glob) => glob.replace(/^\.\/|\/$/g, ''))),
  )
  const extended = name === 'egrep' || options.has('E')
  return {
    dialect: name === 'fgrep' ? 'fixed' : options.has('P') ? 'perl' : extended ? 'extended' : 'basic',
    list: (root) => cache.all(project.tree, root),
    keeps: (path) =>
      (included?.(path) ?? true) && !excluded?.(path) && !(inExcluded && someFolder(path, inExcluded)),
    format: {},
  }
}

function rgFlavour(options: Options, context: ShellContext, onTerminal: boolean): Flavour | undefined {
  const types = options.values('t').flatMap((type) => FILE_TYPES.get(type) ?? [])
  if (types.length < options.values('t').length) return undefined
  const globs = options.values('g')
  const ofType = anyOf(types)
  const included = anyOf(globs.filter((glob) => !glob.startsWith('!')))
  const excluded = anyOf(
    globs.filter((glob) => glob.startsWith('!')).map((it) => it.slice(1).replace(/\/$/, '')),
  )
  const countsOnly = options.has('c') && !options.has('l') && !options.has('q')
  return {
    dialect: 'perl',
    list: (root) => context.search.unignored.list(context.project.tree, context.access.files.blobs, root),
    keeps(below, name) {
      if (!options.has('hidden') && (below.startsWith('.') || below.includes('/.'))) return false
      const path = name.replace(/^\.\//, '')
      if (excluded && (excluded(path) || someFolder(path, excluded))) return false
      return (ofType?.(path) ?? true) && (included?.(path) ?? true)
    },
    format: {
      withNumbers: options.has('n') || (onTerminal && !options.has('N')),
      ...(countsOnly && { shows: 'nonzero-counts' }),
    },
  }
}
