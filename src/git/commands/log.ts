import { formatCommit, type CommitStyle } from '../format/commit'
import type { DiffPart } from '../format/diff'
import { Graph } from '../format/graph'
import { asLines } from '../format/paths'
import {
  commitNamed,
  compareHistories,
  decorations,
  parentsFirst,
  parentTree,
  walkHistory,
  type Walk,
} from '../history'
import { readCommit, shortId, type Commit } from '../objects'
import { readHead, readReflog } from '../refs'
import { visible, type Repository } from '../repository'
import { diffTrees, EMPTY_TREE } from '../trees'
import { changesBetween, partsOf, revisionsAndPaths, showChanges } from './diff'
import type { Invocation, LocalCommand } from './invocation'
import { printObject } from './objects'
import { compilePattern } from './pattern'

const SECONDS = {
  second: 1,
  minute: 60,
  hour: 3600,
  day: 86_400,
  week: 604_800,
  month: 2_592_000,
  year: 31_536_000,
}

export const log: LocalCommand = async (repo, call) => {
  const { revisions, paths } = await revisionsAndPaths(repo, call)
  return printCommits(repo, call, await selectCommits(repo, call, revisions, paths), paths, [])
}

export const show: LocalCommand = async (repo, call) => {
  const { revisions, paths } = await revisionsAndPaths(repo, call)
  if (revisions[0]?.includes(':')) return printObject(repo, call, revisions[0])
  const commits = await Promise.all(
    (revisions[0] ? revisions : ['HEAD']).map((name) => commitNamed(repo, name)),
  )
  return printCommits(repo, call, commits, paths, ['patch'])
}

export const revList: LocalCommand = async (repo, call) => {
  const { revisions, paths } = await revisionsAndPaths(repo, call)
  const ids = (await selectCommits(repo, call, revisions, paths)).map(({ id }) => id)
  return asLines(call.has('count') ? [String(ids.length)] : ids)
}

export const reflog: LocalCommand = async (repo, call) => {
  if (call.operands.some((word) => word !== 'show' && word !== 'HEAD'))
    throw new Error('only HEAD has a reflog here')
  const entries = (await readReflog(repo, 'HEAD')).slice(0, call.count('max-count'))
  return asLines(entries.map(({ id, reason }, position) => `${shortId(id)} HEAD@{${position}}: ${reason}`))
}

async function selectCommits(
  repo: Repository,
  call: Invocation,
  revisions: string[],
  paths: string[],
): Promise<Commit[]> {
  const { matches } = call.pathspec(paths)
  const parentsOf = ({ parent }: Commit) => (call.has('first-parent') ? parent.slice(0, 1) : parent)
  const isSame = async (tree: string, commit: Commit) =>
    !visible(repo, await diffTrees(repo, tree, commit.tree)).some(({ path }) => matches(path))
  /** With paths, git skips a commit that took them unchanged from a parent, and follows only that one. */
  async function sameParents(commit: Commit): Promise<string[] | undefined> {
    if (paths.length === 0) return undefined
    if (commit.parent.length === 0) return (await isSame(EMPTY_TREE, commit)) ? [] : undefined
    for (const id of parentsOf(commit))
      if (await isSame((await readCommit(repo, id)).tree, commit)) return [id]
    return undefined
  }

  const isWanted = await commitFilter(call)
  const skip = call.count('skip') ?? 0
  const limit = skip + (call.count('max-count') ?? Infinity)
  const found: Commit[] = []
  let shortcut: string[] | undefined
  const follow = (commit: Commit) => shortcut ?? parentsOf(commit)
  for await (const commit of walkHistory(repo, { ...(await rangeOf(repo, call, revisions)), follow })) {
    call.signal.throwIfAborted()
    if (found.length >= limit) break
    shortcut = await sameParents(commit)
    if (!shortcut && isWanted(commit)) found.push(commit)
  }
  return call.has('reverse') ? found.slice(skip).reverse() : found.slice(skip)
}

async function rangeOf(repo: Repository, call: Invocation, revisions: readonly string[]): Promise<Walk> {
  const idOf = async (name: string | undefined) => (await commitNamed(repo, name || 'HEAD')).id
  const [include, exclude] = [call.has('all') ? [...(await decorations(repo)).keys()] : [], [] as string[]]
  for (const revision of revisions) {
    const [, left, dots, right] = /^(.*?)(\.{2,3})(.*)$/.exec(revision) ?? []
    if (revision.startsWith('^')) exclude.push(await idOf(revision.slice(1)))
    else include.push(await idOf(dots ? right : revision))
    if (dots === '..') exclude.push(await idOf(left))
    if (dots === '...') {
      exclude.push(...(await compareHistories(repo, [await idOf(left)], [await idOf(right)])).bases)
      include.push(await idOf(left))
    }
  }
  const { id } = await readHead(repo)
  return { include: revisions.length === 0 && id ? [id, ...include] : include, exclude }
}

async function commitFilter(call: Invocation): Promise<(commit: Commit) => boolean> {
  const matcher = async (option: string) =>
    call.has(option)
      ? compilePattern(call.values(option), { syntax: 'basic', ignoresCase: call.has('regexp-ignore-case') })
      : () => true
  const [byAuthor, byMessage] = [await matcher('author'), await matcher('grep')]
  const [since, until] = [
    parseTime(call.value('since')) ?? -Infinity,
    parseTime(call.value('until')) ?? Infinity,
  ]
  return ({ parent, author, committer, message }) =>
    !call.has(parent.length > 1 ? 'no-merges' : 'merges') &&
    committer.timestamp >= since &&
    committer.timestamp <= until &&
    byAuthor(`${author.name} <${author.email}>`) &&
    byMessage(message)
}

function parseTime(written: string | undefined): number | undefined {
  if (written === undefined) return undefined
  const ago = /^(\d+)[ .](second|minute|hour|day|week|month|year)s?([ .]ago)?$/.exec(
    written.replace('yesterday', '1 day'),
  )
  const time = ago
    ? Date.now() / 1000 - Number(ago[1]) * SECONDS[ago[2] as keyof typeof SECONDS]
    : Date.parse(written) / 1000
  if (Number.isNaN(time))
    throw new Error(`cannot read the date '${written}'. Write 2024-05-31 or "2 weeks ago".`)
  return time
}

async function printCommits(
  repo: Repository,
  call: Invocation,
  commits: readonly Commit[],
  paths: readonly string[],
  usual: readonly DiffPart[],
): Promise<string> {
  const given = call.value('format') ?? (call.has('oneline') ? 'oneline' : 'medium')
  const style: CommitStyle = {
    format: given || 'tformat:',
    abbreviates: call.has('oneline', 'abbrev-commit'),
    decorates: call.has('decorate') && call.value('decorate') !== 'no',
    date: call.value('date'),
  }
  const refs = style.decorates || /%d/i.test(given) ? await decorations(repo) : undefined
  const parts = partsOf(call, usual)
  const separator = /^(short|medium|full|format:.*)$/s.test(given) ? '\n' : ''
  const graph = call.has('graph') ? new Graph() : undefined
  // A filter leaves gaps that no line of the graph could cross.
  const isFiltered = paths.length > 0 || call.has('author', 'grep', 'no-merges', 'merges', 'first-parent')

  const texts: string[] = []
  for (const commit of graph ? parentsFirst(commits).reverse() : commits) {
    call.signal.throwIfAborted()
    let text = formatCommit(commit, refs?.get(commit.id) ?? [], style)
    // `show` compares a merge with its first parent, and `log` with nothing.
    if (parts.length > 0 && (commit.parent.length < 2 || usual.length > 0)) {
      const changes = await changesBetween(repo, call, [await parentTree(repo, commit), commit.tree], paths)
      const gap =
        given === 'oneline' || !text ? '' : parts.includes('stat') && parts.includes('patch') ? '---\n' : '\n'
      if (changes.length > 0) text += gap + (await showChanges(repo, call, changes, usual))
    }
    if (!graph) texts.push(text)
    else
      texts.push(
        graph.draw(
          isFiltered ? { id: '', parent: [''] } : commit,
          text.endsWith('\n') ? text + separator : text,
        ),
      )
  }
  return texts.join(graph ? '' : separator)
}
