import type { Labels } from '../../fs/merge-text'
import { localChangesError, resetFiles, resetIndex, switchTree } from '../checkout'
import { formatDiff } from '../format/diff'
import { asLines } from '../format/paths'
import { commitNamed, compareHistories, DEEPEN, parentTree, shallowCommits } from '../history'
import { editIndex, readIndex, writeIndex, type Conflict } from '../index-state'

import { mergeTrees, type MergedTree } from '../merge-trees'
import { readCommit, shortId, subjectOf, writeCommit, type Commit } from '../objects'
import { checkNothingPending, readPending, writePending, type Pending } from '../pending'
import { advanceHead, readHead, readRef, writeRef } from '../refs'
import { visible, type Repository } from '../repository'
import { readStatus } from '../status'
import { diffTrees, EMPTY_TREE, sortByPath } from '../trees'
import { commit, tidy } from './commit'
import { changesBetween } from './diff'
import type { Invocation, LocalCommand, Outcome } from './invocation'

export const merge: LocalCommand = async (repo, call) => {
  if (call.has('abort', 'continue')) return conclude(repo, call)
  if (call.operands.length > 1) throw new Error('git merge takes one branch at a time here')
  return mergeRevision(repo, call, call.operands[0] ?? '@{u}')
}

/** `onlyForward` is the reason, if there is one, to refuse anything but a fast-forward. */
export async function mergeRevision(
  repo: Repository,
  call: Invocation,
  name: string,
  onlyForward?: string,
): Promise<Outcome> {
  await checkNothingPending(repo)
  const [head, theirs] = [await readHead(repo), await commitNamed(repo, name)]
  const { bases } = await compareHistories(repo, head.id ? [head.id] : [], [theirs.id])
  if (bases.includes(theirs.id)) return 'Already up to date.\n'
  if (head.id) await writeRef(repo, 'ORIG_HEAD', head.id)
  const stat = async (tree: string) =>
    formatDiff(repo, await changesBetween(repo, call, [head.tree, tree]), {
      parts: ['stat', 'summary'],
      quote: call.quote,
    })

  if (!head.id || (bases.includes(head.id) && !call.has('no-ff', 'squash'))) {
    await switchTree(repo, head.tree, theirs.tree, 'merge')
    await advanceHead(repo, theirs.id, `merge ${name}: Fast-forward`)
    return head.id
      ? `Updating ${shortId(head.id)}..${shortId(theirs.id)}\nFast-forward\n${await stat(theirs.tree)}`
      : ''
  }
  if (call.has('ff-only')) throw new Error('Not possible to fast-forward, aborting.')
  if (onlyForward) throw new Error(onlyForward)
  if (bases.length === 0) {
    const isShallow = (await shallowCommits(repo)).size > 0
    throw new Error(`refusing to merge unrelated histories${isShallow ? ` (${DEEPEN})` : ''}`)
  }

  const labels = { ours: 'HEAD', theirs: name }
  const merged = await mergeIntoHead(repo, await baseTree(repo, bases), theirs.tree, labels)
  const message =
    tidy(call.values('message').join('\n\n')) || `${await mergeSubject(repo, name, head.branch)}\n`
  const report = describeMerge(repo, merged, labels)
  if (merged.conflicts[0] || call.has('squash', 'no-commit')) {
    if (!call.has('squash'))
      await writePending(repo, { kind: 'merge', id: theirs.id, message: message.trimEnd() })
    if (!merged.conflicts[0])
      return `${report}Automatic merge went well; stopped before committing as requested\n`
    return {
      stdout: `${report}Automatic merge failed; fix conflicts and then commit the result.\n`,
      exitCode: 1,
    }
  }
  const id = await writeCommit(repo, { tree: merged.tree, parent: [head.id, theirs.id], message })
  await advanceHead(repo, id, `merge ${name}: Merge made.`)
  return `${report}Merge made by a three-way merge.\n${await stat(merged.tree)}`
}

async function mergeSubject(repo: Repository, name: string, into: string | undefined): Promise<string> {
  const isIn = (folder: string) => readRef(repo, `refs/${folder}/${name}`)
  const kind = (await isIn('heads'))
    ? 'branch'
    : (await isIn('remotes'))
      ? 'remote-tracking branch'
      : 'commit'
  return `Merge ${kind} '${name}'${into === 'main' || into === 'master' ? '' : ` into ${into ?? 'HEAD'}`}`
}

/** Branches that were merged into each other meet in several commits. Like git, this merges those first. */
async function baseTree(repo: Repository, bases: readonly string[]): Promise<string> {
  const [first, ...others] = bases
  let tree = first ? (await readCommit(repo, first)).tree : EMPTY_TREE
  for (const [position, other] of others.entries()) {
    const older = (await compareHistories(repo, bases.slice(0, position + 1), [other])).bases
    const sides = {
      base: await baseTree(repo, older),
      ours: tree,
      theirs: (await readCommit(repo, other)).tree,
    }
    tree = (await mergeTrees(repo, sides, { ours: 'one base', theirs: 'another base' })).tree
  }
  return tree
}

async function mergeIntoHead(
  repo: Repository,
  base: string,
  theirs: string,
  labels: Labels,
): Promise<MergedTree> {
  const staged = await diffTrees(repo, (await readHead(repo)).tree, (await readIndex(repo)).tree)
  if (staged[0])
    throw localChangesError(
      staged.map(({ path }) => (repo.hides?.(path) ? '(a secret file)' : path)),
      'merge',
    )
  return mergeIntoIndex(repo, base, theirs, labels)
}

export async function mergeIntoIndex(
  repo: Repository,
  base: string,
  theirs: string,
  labels: Labels,
): Promise<MergedTree> {
  const ours = (await readIndex(repo)).tree
  const merged = await mergeTrees(repo, { base, ours, theirs }, labels)
  const { conflicts } = merged
  if (visible(repo, conflicts).length < conflicts.length) {
    throw new Error('This merge has a conflict in a secret file, so only the user can do it.')
  }
  // A conflict may leave our file as it is, but resolving or aborting it would not.
  const edited = await editedAmong(repo, conflicts)
  if (edited[0]) throw localChangesError(edited, 'merge')
  await switchTree(repo, ours, merged.tree, 'merge')
  await editIndex(
    repo,
    conflicts.map((conflict) => ({ path: conflict.path, after: conflict.ours })),
  )
  await writeIndex(repo, { ...(await readIndex(repo)), conflicts })
  return merged
}

/** Those of the files whose working version is in no commit and not in the index. */
async function editedAmong(repo: Repository, files: readonly { path: string }[]): Promise<string[]> {
  if (files.length === 0) return []
  const paths = new Set(files.map(({ path }) => path))
  const { unstaged, untracked } = await readStatus(repo)
  return [...unstaged, ...untracked].flatMap(({ path, after }) => (after && paths.has(path) ? path : []))
}

export function describeMerge(repo: Repository, { combined, conflicts }: MergedTree, labels: Labels): string {
  const describe = ({ path, base, ours, theirs }: Conflict) => {
    if (ours && theirs) return `CONFLICT (${base ? 'content' : 'add/add'}): Merge conflict in ${path}`
    const [gone, kept] = ours ? [labels.theirs, labels.ours] : [labels.ours, labels.theirs]
    return `CONFLICT (modify/delete): ${path} deleted in ${gone} and modified in ${kept}.  Version ${kept} of ${path} left in tree.`
  }
  const rows = [
    ...combined.map((path) => ({ path, text: `Auto-merging ${path}` })),
    ...conflicts.map((conflict) => ({ path: conflict.path, text: describe(conflict) })),
  ]
  return asLines(sortByPath(visible(repo, rows)).map(({ text }) => text))
}

async function conclude(repo: Repository, call: Invocation): Promise<Outcome> {
  if ((await readPending(repo))?.kind !== call.line.name)
    throw new Error(`There is no ${call.line.name} in progress.`)
  if (call.has('continue')) return commit(repo, call)
  // Only what the merge touched goes back: other uncommitted work stays.
  const [{ tree }, index] = [await readHead(repo), await readIndex(repo)]
  const changes = [...(await diffTrees(repo, tree, index.tree)), ...index.conflicts]
  if (visible(repo, changes).length < changes.length)
    throw new Error('It changed a secret file, so only the user can abort it.')
  const edited = await editedAmong(repo, changes)
  if (edited[0])
    throw new Error(
      `Aborting would lose your edits to ${edited.join(', ')}. Copy what you need, discard them, then abort.`,
    )
  const touched = new Set(changes.map(({ path }) => path))
  await resetFiles(repo, tree, (path) => touched.has(path))
  await resetIndex(repo, tree)
  await writePending(repo, undefined)
  return ''
}

/** `git cherry-pick` and `git revert`. */
export const replay: LocalCommand = async (repo, call) => {
  if (call.has('abort', 'continue')) return conclude(repo, call)
  const kind = call.line.name as Pending['kind']
  if (call.operands.length !== 1) throw new Error(`git ${kind} takes one commit at a time here`)
  await checkNothingPending(repo)
  const chosen = await commitNamed(repo, call.operands[0]!)
  if (chosen.parent.length > 1) throw new Error(`commit ${chosen.id} is a merge`)
  if ((await shallowCommits(repo)).has(chosen.id))
    throw new Error(`the parent of ${shortId(chosen.id)} is missing (${DEEPEN})`)

  const title = `${shortId(chosen.id)} (${subjectOf(chosen.message)})`
  const labels = { ours: 'HEAD', theirs: kind === 'revert' ? `parent of ${title}` : title }
  const trees = [await parentTree(repo, chosen), chosen.tree]
  const [base = '', theirs = ''] = kind === 'revert' ? trees.reverse() : trees
  const merged = await mergeIntoHead(repo, base, theirs, labels)
  const report = describeMerge(repo, merged, labels)
  if (!merged.conflicts[0] && merged.tree === (await readHead(repo)).tree)
    throw new Error(`That ${kind} would change nothing.`)
  if (!call.has('no-commit'))
    await writePending(repo, { kind, id: chosen.id, message: replayMessage(kind, chosen) })
  if (merged.conflicts[0]) {
    return {
      stdout: report,
      stderr: `Fix the conflicts, git add them, then run git ${kind} --continue.\n`,
      exitCode: 1,
    }
  }
  return call.has('no-commit') ? report : commit(repo, call.withoutOperands())
}

const replayMessage = (kind: Pending['kind'], { id, message }: Commit): string =>
  kind === 'revert' ? `Revert "${subjectOf(message)}"\n\nThis reverts commit ${id}.` : message.trimEnd()
