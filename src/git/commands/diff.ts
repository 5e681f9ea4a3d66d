import { formatDiff, letterOf, type DiffPart } from '../format/diff'
import { commitNamed, compareHistories, findRevision } from '../history'
import { readIndex } from '../index-state'
import { readCommit } from '../objects'
import { readHead } from '../refs'
import { withRenames, type FileChange } from '../renames'
import { visible, type Repository } from '../repository'
import { workingTree } from '../status'
import { diffTrees, itemAt } from '../trees'
import type { Invocation, LocalCommand } from './invocation'

const PARTS: DiffPart[] = ['patch', 'stat', 'shortstat', 'numstat', 'summary', 'name-only', 'name-status']

/** Without `--`, revisions end at the first operand that is a file or a pattern instead. */
export async function revisionsAndPaths(
  repo: Repository,
  call: Invocation,
  operands = call.operands,
): Promise<{ revisions: string[]; paths: string[] }> {
  if (call.line.paths) return { revisions: [...operands], paths: call.line.paths }
  const isPath = async (operand: string) => {
    if (await findRevision(repo, operand)) return false
    if (/^:[!^/(]|\*/.test(operand)) return true
    if (/^[~^]|:|[^./]\.\.|^\.\.[^/]/.test(operand)) return false
    const path = call.resolve(operand)
    const isTracked =
      (await itemAt(repo, (await readIndex(repo)).tree, path)) ??
      (await itemAt(repo, (await readHead(repo)).tree, path))
    return !repo.hides?.(path) && Boolean(isTracked ?? repo.files.tree.stat(path))
  }
  let count = 0
  while (count < operands.length && !(await isPath(operands[count]!))) count++
  return { revisions: operands.slice(0, count), paths: operands.slice(count) }
}

/** What a command shows of the difference between two trees. */
export async function changesBetween(
  repo: Repository,
  call: Invocation,
  [from, to]: readonly [string, string],
  paths: readonly string[] = [],
): Promise<FileChange[]> {
  const { matches } = call.pathspec(paths)
  const chosen = visible(repo, await diffTrees(repo, from, to)).filter(({ path }) => matches(path))
  const changes = call.has('no-renames') ? chosen : await withRenames(repo, chosen)
  const filter = call.value('diff-filter') ?? ''
  const isWanted = (letter: string) =>
    /[A-Z]/.test(filter) ? filter.includes(letter) : !filter.includes(letter.toLowerCase())
  return changes.filter((change) => isWanted(letterOf(change)))
}

/** `usual` is what the command shows unless its options ask for something else. */
export function showChanges(
  repo: Repository,
  call: Invocation,
  changes: readonly FileChange[],
  usual: readonly DiffPart[],
): Promise<string> {
  return formatDiff(repo, changes, {
    parts: partsOf(call, usual),
    quote: call.quote,
    context: call.count('unified'),
  })
}

export function partsOf(call: Invocation, usual: readonly DiffPart[]): readonly DiffPart[] {
  const asked = PARTS.filter((part) => call.has(part) || (part === 'patch' && call.has('unified')))
  return call.has('no-patch', 'quiet') ? [] : asked.length > 0 ? asked : usual
}

export const diff: LocalCommand = async (repo, call) => {
  const { revisions, paths } = await revisionsAndPaths(repo, call)
  const changes = await changesBetween(repo, call, await sidesOf(repo, call, revisions), paths)
  const stdout = await showChanges(repo, call, changes, ['patch'])
  return { stdout, exitCode: Number(call.has('exit-code', 'quiet') && changes.length > 0) }
}

async function sidesOf(repo: Repository, call: Invocation, revisions: string[]): Promise<[string, string]> {
  const [, left, dots, right] = /^(.*?)(\.{2,3})(.*)$/.exec(revisions[0] ?? '') ?? []
  const treeOf = async (revision = '') =>
    /^(HEAD)?$/.test(revision) ? (await readHead(repo)).tree : (await commitNamed(repo, revision)).tree
  if (dots === '...') {
    const [a, b] = [await commitNamed(repo, left || 'HEAD'), await commitNamed(repo, right || 'HEAD')]
    const [base] = (await compareHistories(repo, [a.id], [b.id])).bases
    if (!base) throw new Error(`${revisions[0]}: no merge base`)
    return [(await readCommit(repo, base)).tree, b.tree]
  }
  if (dots) return [await treeOf(left), await treeOf(right)]
  if (revisions[1]) return [await treeOf(revisions[0]), await treeOf(revisions[1])]
  const { tree } = await readIndex(repo)
  if (call.has('staged')) return [await treeOf(revisions[0]), tree]
  const working = await workingTree(repo, call.has('include-untracked') ? 'all' : 'tracked')
  return [revisions[0] ? await treeOf(revisions[0]) : tree, working]
}
