import { Buffer } from 'buffer'
import { isWithin, joinPath, normalizePath } from '../../fs/path'
import { decodeText, isBinary } from '../../fs/text'
import { indexRows } from '../export'
import { asLines } from '../format/paths'
import {
  commitNamed,
  compareHistories,
  findRevision,
  isAncestor,
  shallowCommits,
  upstreamOf,
} from '../history'
import { isPathIgnored } from '../ignore-rules'
import { readIndex } from '../index-state'
import { readObject, shortId, type GitObject } from '../objects'
import { readHead } from '../refs'
import { visible, type Repository } from '../repository'
import { readStatus, workingTree } from '../status'
import {
  folderId,
  isRegular,
  itemAt,
  listFiles,
  OCTAL_MODES,
  readTree,
  sortByPath,
  type Item,
} from '../trees'
import { revisionsAndPaths } from './diff'
import type { Invocation, LocalCommand } from './invocation'
import { compilePattern } from './pattern'

interface Named {
  id: string
  /** Where it was found, which is what tells a secret file from another. */
  path: string
}

/** `REVISION`, `REVISION:path`, `:path` or `REVISION^{tree}`. */
async function findObject(repo: Repository, call: Invocation, name: string): Promise<Named | undefined> {
  const [, revision, written] = /^([^:]*):(.*)$/s.exec(name.replace(/\^\{tree\}$/, ':')) ?? []
  if (written === undefined) {
    const id = await findRevision(repo, name)
    if (!id || !repo.hides || /commit|tag/.test((await readObject(repo, id)).type))
      return id ? { id, path: '' } : undefined
    // A bare id does not say whose content it is.
    const file = visible(repo, await indexRows(repo)).find(({ item }) => item.id === id)
    return file && { id, path: file.path }
  }
  const path = /^\.\.?\//.test(written) ? call.resolve(written) : normalizePath(written)
  if (revision && !(await findRevision(repo, revision))) return undefined
  const { tree } = revision ? await commitNamed(repo, revision) : await readIndex(repo)
  const item = repo.hides?.(path) ? undefined : await itemAt(repo, tree, path)
  return item && { id: item.id, path }
}

async function objectNamed(repo: Repository, call: Invocation, name: string): Promise<Named & GitObject> {
  const found = await findObject(repo, call, name)
  if (!found) throw new Error(`Not a valid object name ${name}`)
  return { ...found, ...(await readObject(repo, found.id)) }
}

async function childrenOf(repo: Repository, { id, path }: { id: string | undefined; path: string }) {
  const rows = Array.from(await readTree(repo, id), ([name, item]) => ({
    name,
    item,
    path: name + (folderId(item) ? '/' : ''),
  }))
  return sortByPath(rows).filter(({ name }) => !repo.hides?.(joinPath(path, name)))
}

const treeRow = ({ mode, id }: Item, name: string): string =>
  `${OCTAL_MODES[mode].padStart(6, '0')} ${mode === 'folder' ? 'tree' : mode === 'submodule' ? 'commit' : 'blob'} ${id}\t${name}`

/** Output is text, so bytes that are not would come out changed. */
function asText(name: string, body: Uint8Array): string {
  if (isBinary(body)) throw new Error(`${name} is binary. To get it as a file, use git restore --source.`)
  return Buffer.from(body).toString()
}

export async function printObject(repo: Repository, call: Invocation, name: string): Promise<string> {
  const object = await objectNamed(repo, call, name)
  if (object.type !== 'tree') return asText(name, object.body)
  return `tree ${name}\n\n${asLines((await childrenOf(repo, object)).map(({ path }) => path))}`
}

export const catFile: LocalCommand = async (repo, call) => {
  const name = call.operands.at(-1) ?? ''
  if (call.has('e')) return { exitCode: Number(!(await findObject(repo, call, name))) }
  const object = await objectNamed(repo, call, name)
  if (call.has('t', 's')) return `${call.has('t') ? object.type : object.body.length}\n`
  if (object.type !== 'tree') return asText(name, object.body)
  return asLines((await childrenOf(repo, object)).map((child) => treeRow(child.item, call.quote(child.name))))
}

export const lsTree: LocalCommand = async (repo, call) => {
  const [name = '', ...written] = call.paths
  const root = await objectNamed(repo, call, name.includes(':') || name.endsWith('}') ? name : `${name}:`)
  const rows: string[] = []
  async function list(path: string, item: Item | undefined, opens: boolean): Promise<void> {
    if (!item || repo.hides?.(joinPath(root.path, path))) return
    if (!folderId(item) || !(opens || call.has('r'))) {
      rows.push(call.has('name-only') ? call.show(path) : treeRow(item, call.show(path)))
      return
    }
    for (const child of await childrenOf(repo, { id: item.id, path }))
      await list(joinPath(path, child.name), child.item, false)
  }
  for (const each of written[0] ? written : ['.']) {
    await list(call.resolve(each), await itemAt(repo, root.id, call.resolve(each)), /(^\.|\/)$/.test(each))
  }
  return asLines(rows)
}

export const lsFiles: LocalCommand = async (repo, call) => {
  const { matches } = call.pathspec(call.paths[0] ? call.paths : ['.'])
  const { untracked, unstaged } = await readStatus(repo)
  const showsIndex = call.has('cached', 'stage') || !call.has('others', 'modified', 'deleted')
  const rows = [
    ...(call.has('others') ? untracked : []),
    ...(showsIndex ? sortByPath(visible(repo, await indexRows(repo))) : []),
    ...unstaged.filter(({ after }) => call.has('modified') || (call.has('deleted') && !after)),
  ].filter(({ path }) => matches(path))
  const lines = rows.map((row) => {
    const name = call.has('z') ? row.path.slice(call.cwd ? call.cwd.length + 1 : 0) : call.show(row.path)
    return call.has('stage') && 'item' in row
      ? `${OCTAL_MODES[row.item.mode]} ${row.item.id} ${row.stage}\t${name}`
      : name
  })
  return call.has('z') ? lines.map((line) => `${line}\0`).join('') : asLines(lines)
}

export const checkIgnore: LocalCommand = async (repo, call) => {
  const ignored: string[] = []
  const { tree } = await readIndex(repo)
  for (const written of call.paths) {
    const path = call.resolve(written)
    const isFolder = written.endsWith('/') || repo.files.tree.stat(path)?.mode === 'folder'
    if (!(await itemAt(repo, tree, path)) && (await isPathIgnored(repo, path, isFolder)))
      ignored.push(written)
  }
  return { stdout: asLines(ignored), exitCode: Number(ignored.length === 0) }
}

export const revParse: LocalCommand = async (repo, call) => {
  const lines: string[] = []
  if (call.has('show-toplevel'))
    lines.push('../'.repeat(call.cwd ? call.cwd.split('/').length : 0).slice(0, -1) || '.')
  if (call.has('is-inside-work-tree')) lines.push('true')
  if (call.has('is-shallow-repository')) lines.push(String((await shallowCommits(repo)).size > 0))
  const { branch } = await readHead(repo)
  for (const name of call.operands) {
    const found = await findObject(repo, call, name)
    if (!found && call.has('quiet')) return { exitCode: 1 }
    if (!found) throw new Error(`ambiguous argument '${name}': unknown revision`)
    if (!call.has('abbrev-ref')) lines.push(call.has('short') ? shortId(found.id) : found.id)
    else if (/@\{u/.test(name))
      lines.push((await upstreamOf(repo, name.split('@')[0]!.replace('HEAD', '') || branch))!.name)
    else lines.push(name === 'HEAD' ? (branch ?? name) : name)
  }
  return asLines(lines)
}

export const mergeBase: LocalCommand = async (repo, call) => {
  if (call.operands.length !== 2) throw new Error('git merge-base takes two commits')
  const [a = '', b = ''] = await Promise.all(
    call.operands.map(async (name) => (await commitNamed(repo, name)).id),
  )
  if (call.has('is-ancestor')) return { exitCode: Number(!(await isAncestor(repo, a, b))) }
  const [base] = (await compareHistories(repo, [a], [b])).bases
  return base ? `${base}\n` : { exitCode: 1 }
}

export const grep: LocalCommand = async (repo, call) => {
  const patterns = call.has('e') ? call.values('e') : call.operands.slice(0, 1)
  if (patterns.length === 0) throw new Error('no pattern given')
  const {
    revisions: [revision],
    paths,
  } = await revisionsAndPaths(repo, call, call.operands.slice(call.has('e') ? 0 : 1))
  const test = await compilePattern(patterns, {
    syntax: call.has('fixed-strings') ? 'fixed' : call.has('extended-regexp') ? 'extended' : 'basic',
    ignoresCase: call.has('ignore-case'),
    wholeWords: call.has('word-regexp'),
  })
  const tree = revision
    ? (await commitNamed(repo, revision)).tree
    : call.has('cached')
      ? (await readIndex(repo)).tree
      : await workingTree(repo, call.has('untracked') ? 'all' : 'tracked')

  const { matches } = call.pathspec(paths)
  const inverts = call.has('invert-match')
  const found: string[] = []
  for (const { path, item } of visible(repo, await listFiles(repo, tree))) {
    call.signal.throwIfAborted()
    if (!isRegular(item) || !(paths[0] ? matches(path) : isWithin(path, call.cwd))) continue
    const { body } = await readObject(repo, item.id)
    const text = isBinary(body) ? '' : decodeText(body)
    if (!text || !(inverts || test(text))) continue
    const name = (revision ? `${revision}:` : '') + call.show(path)
    const hits = text
      .replace(/\n$/, '')
      .split('\n')
      .flatMap((line, at) =>
        test(line) === inverts ? [] : [`${name}:${call.has('line-number') ? `${at + 1}:` : ''}${line}`],
      )
    if (hits[0])
      found.push(
        call.has('files-with-matches')
          ? name
          : call.has('count')
            ? `${name}:${hits.length}`
            : hits.join('\n'),
      )
  }
  return { stdout: asLines(found), exitCode: Number(found.length === 0) }
}
