import { plural } from '../../fs/text'
import { letterOf } from '../format/diff'
import { asLines, relativePath } from '../format/paths'
import { trackingOf, type Tracking } from '../history'
import type { Conflict } from '../index-state'
import { shortId } from '../objects'
import { readPending } from '../pending'
import { withRenames, type FileChange } from '../renames'
import type { Repository } from '../repository'
import { readStatus, type Status } from '../status'
import { itemAt, sortByPath } from '../trees'
import type { Invocation, LocalCommand } from './invocation'

const LABELS = { A: 'new file', D: 'deleted', M: 'modified', R: 'renamed', T: 'typechange' }

const CONFLICT_LABELS: Record<string, string> = {
  UU: 'both modified',
  AA: 'both added',
  DD: 'both deleted',
  UD: 'deleted by them',
  DU: 'deleted by us',
  AU: 'added by us',
  UA: 'added by them',
}

function conflictCode({ base, ours, theirs }: Conflict): string {
  if (base) return (ours ? 'U' : 'D') + (theirs ? 'U' : 'D')
  return (ours ? 'A' : 'U') + (theirs ? 'A' : 'U')
}

interface Report extends Pick<Status, 'head' | 'conflicts'> {
  staged: FileChange[]
  unstaged: FileChange[]
  untracked: string[]
  ignored: string[]
  tracking: Tracking | undefined
}

export const status: LocalCommand = async (repo, call) => {
  const report = await gather(repo, call, call.paths)
  return call.has('short', 'porcelain', 'z') ? short(report, call) : long(repo, report, call)
}

/** What `git commit` prints when there is nothing to commit. */
export const longStatus = async (repo: Repository, call: Invocation): Promise<string> =>
  long(repo, await gather(repo, call, []), call)

async function gather(repo: Repository, call: Invocation, patterns: readonly string[]): Promise<Report> {
  const found = await readStatus(repo)
  const { matches } = call.pathspec(patterns)
  const chosen = <Value extends { path: string }>(values: Value[]) =>
    values.filter(({ path }) => matches(path))
  const detail = call.value('untracked-files') ?? 'normal'
  const untracked = detail === 'no' ? [] : chosen(found.untracked).map(({ path }) => path)
  return {
    head: found.head,
    conflicts: chosen(found.conflicts),
    staged: await withRenames(repo, chosen(found.staged)),
    unstaged: chosen(found.unstaged),
    untracked: detail === 'normal' ? await asFolders(repo, found.index.tree, untracked, matches) : untracked,
    ignored: call.has('ignored') ? chosen(found.ignored).map(({ path }) => path) : [],
    tracking: await trackingOf(repo, found.head),
  }
}

/** A folder with nothing tracked in it stands for its files. */
export async function asFolders(
  repo: Repository,
  tree: string,
  paths: readonly string[],
  matches: (path: string) => boolean,
): Promise<string[]> {
  const shown = new Set<string>()
  for (const path of paths) {
    let end = path.indexOf('/')
    const isListed = async (folder: string) =>
      !matches(folder) || (await itemAt(repo, tree, folder))?.mode === 'folder'
    while (end >= 0 && (await isListed(path.slice(0, end)))) end = path.indexOf('/', end + 1)
    shown.add(end < 0 ? path : path.slice(0, end + 1))
  }
  return [...shown]
}

function short({ head, tracking, ...report }: Report, call: Invocation): string {
  if (!/^(v?1)?$/.test(call.value('porcelain') ?? ''))
    throw new Error('only --porcelain=v1 is available here')
  const show = (path: string) => {
    if (call.has('z')) return path
    const quoted = call.quote(call.has('porcelain') ? path : relativePath(path, call.cwd))
    return quoted.includes(' ') && !quoted.startsWith('"') ? `"${quoted}"` : quoted
  }
  const rows = new Map<string, { path: string; code: string; from?: string }>()
  for (const change of report.staged) {
    rows.set(change.path, { path: change.path, code: `${letterOf(change)} `, from: change.rename?.from })
  }
  for (const change of report.unstaged) {
    const row = rows.get(change.path) ?? { path: change.path, code: ' ' }
    rows.set(change.path, { ...row, code: row.code[0] + letterOf(change) })
  }
  for (const conflict of report.conflicts)
    rows.set(conflict.path, { path: conflict.path, code: conflictCode(conflict) })

  const gap = tracking && describeGap(tracking)
  const name = head.branch ? `${head.id ? '' : 'No commits yet on '}${head.branch}` : 'HEAD (no branch)'
  const lines = [
    ...(call.has('branch')
      ? [`## ${name}${tracking ? `...${tracking.name}` : ''}${gap ? ` [${gap}]` : ''}`]
      : []),
    ...sortByPath([...rows.values()]).map(({ path, code, from }) => {
      if (!from) return `${code} ${show(path)}`
      return call.has('z') ? `${code} ${path}\0${from}` : `${code} ${show(from)} -> ${show(path)}`
    }),
    ...report.untracked.map((path) => `?? ${show(path)}`),
    ...report.ignored.map((path) => `!! ${show(path)}`),
  ]
  return call.has('z') ? lines.map((line) => `${line}\0`).join('') : asLines(lines)
}

export const describeGap = ({ ahead, behind, isGone }: Tracking): string =>
  isGone ? 'gone' : [ahead && `ahead ${ahead}`, behind && `behind ${behind}`].filter(Boolean).join(', ')

function describeTracking({ name, ahead, behind, isGone }: Tracking): string[] {
  if (isGone) return [`Your branch is based on '${name}', but the upstream is gone.`]
  if (ahead && behind) {
    return [
      `Your branch and '${name}' have diverged,`,
      `and have ${ahead} and ${behind} different commits each, respectively.`,
    ]
  }
  if (ahead) return [`Your branch is ahead of '${name}' by ${plural(ahead, 'commit')}.`]
  if (behind)
    return [`Your branch is behind '${name}' by ${plural(behind, 'commit')}, and can be fast-forwarded.`]
  return [`Your branch is up to date with '${name}'.`]
}

/** As git prints it with `advice.statusHints` off. */
async function long(repo: Repository, report: Report, call: Invocation): Promise<string> {
  const { head, tracking, conflicts, staged, unstaged, untracked, ignored } = report
  const lines = [head.branch ? `On branch ${head.branch}` : `HEAD detached at ${shortId(head.id!)}`]
  if (!head.id) lines.push('', 'No commits yet', '')
  else if (tracking) lines.push(...describeTracking(tracking), '')
  const pending = await readPending(repo)
  if (pending?.kind === 'merge') {
    lines.push(
      conflicts[0] ? 'You have unmerged paths.' : 'All conflicts fixed but you are still merging.',
      '',
    )
  } else if (pending) lines.push(`You are currently ${pending.kind}ing commit ${shortId(pending.id)}.`, '')

  const row = (change: FileChange) =>
    `${LABELS[letterOf(change)]}:`.padEnd(12) +
    (change.rename ? `${call.show(change.rename.from)} -> ` : '') +
    call.show(change.path)
  const sections = {
    'Changes to be committed': staged.map(row),
    'Unmerged paths': conflicts.map(
      (each) => `${CONFLICT_LABELS[conflictCode(each)]}:`.padEnd(17) + call.show(each.path),
    ),
    'Changes not staged for commit': unstaged.map(row),
    'Untracked files': untracked.map((path) => call.show(path)),
    'Ignored files': ignored.map((path) => call.show(path)),
  }
  for (const [title, rows] of Object.entries(sections)) {
    if (rows.length > 0) lines.push(`${title}:`, `\t${rows.join('\n\t')}`, '')
  }
  if (staged.length > 0) return asLines(lines)
  if (unstaged[0] || conflicts[0]) lines.push('no changes added to commit')
  else if (untracked[0]) lines.push('nothing added to commit but untracked files present')
  else lines.push(head.id ? 'nothing to commit, working tree clean' : 'nothing to commit')
  return asLines(lines)
}
