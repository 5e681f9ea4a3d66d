import { resetFiles, resetIndex, writeWorkingFiles } from '../checkout'
import { asLines } from '../format/paths'
import { parentTree } from '../history'
import { editIndex, readIndex } from '../index-state'
import { readCommit, shortId, subjectOf, writeCommit, type Commit } from '../objects'
import { checkNothingPending } from '../pending'
import { appendReflog, readRef, readReflog, writeRef } from '../refs'
import { visible, writeGitFiles, type Repository } from '../repository'
import { stage } from '../staging'
import { readStatus } from '../status'
import { diffTrees, editTree, EMPTY_TREE } from '../trees'
import { changesBetween, showChanges } from './diff'
import { knownPaths } from './files'
import type { Invocation, LocalCommand, Outcome } from './invocation'
import { describeMerge, mergeIntoIndex } from './merge'
import { longStatus } from './status'

// A stash is stored as git stores it, so native git can apply one from an export, and the reverse.
const STASH = 'refs/stash'

export const stash: LocalCommand = async (repo, call) => {
  const [action = 'push', ...rest] = call.operands
  const entries = await readReflog(repo, STASH)
  if (action === 'push') return save(repo, call, call.value('message'), [...rest, ...(call.line.paths ?? [])])
  if (action === 'save') return save(repo, call, rest.join(' '), [])
  if (action === 'list')
    return asLines(entries.map(({ reason }, position) => `stash@{${position}}: ${reason}`))
  if (action === 'clear') return writeRef(repo, STASH, undefined).then(() => '')
  if (!/^(show|apply|pop|drop)$/.test(action))
    throw new Error('git stash has push, list, show, apply, pop, drop and clear here')

  const position = Number(rest[0]?.replace(/^stash@\{(\d+)\}$/, '$1') ?? 0)
  const entry = entries[position]
  if (!entry) throw new Error(entries[0] ? `${rest[0]} is not a stash` : 'No stash entries found.')
  const saved = await readCommit(repo, entry.id)
  if (action === 'show') {
    return showChanges(
      repo,
      call,
      await changesBetween(repo, call, [await parentTree(repo, saved), saved.tree]),
      ['stat'],
    )
  }
  const applied = action === 'drop' ? { stdout: '', exitCode: 0 } : await apply(repo, call, saved)
  if (action === 'apply' || applied.exitCode !== 0) return applied

  const kept = entries.toSpliced(position, 1)
  await writeRef(repo, STASH, kept[0]?.id)
  if (kept[0])
    await writeGitFiles(repo, {
      [`logs/${STASH}`]: kept
        .reverse()
        .map(({ line }) => line)
        .join(''),
    })
  return `${applied.stdout}Dropped ${rest[0] ? '' : 'refs/'}stash@{${position}} (${entry.id})\n`
}

async function save(
  repo: Repository,
  call: Invocation,
  note: string | undefined,
  paths: string[],
): Promise<Outcome> {
  if (call.has('patch'))
    throw new Error('git stash cannot ask about hunks here. Name the files: git stash push -- PATH')
  await checkNothingPending(repo)
  const { head, ...status } = await readStatus(repo)
  if (!head.id) throw new Error('You do not have the initial commit yet')
  if (status.index.conflicts[0]) throw new Error('you need to resolve your current conflicts first')
  const { matches, checkAgainst } = call.pathspec(paths)
  if (paths[0] && !call.has('include-untracked')) checkAgainst([...(await knownPaths(repo, head.tree))])
  const [staged = [], unstaged = [], untracked = []] = [
    status.staged,
    status.unstaged,
    call.has('include-untracked') ? status.untracked : [],
  ].map((changes) => changes.filter(({ path }) => matches(path)))
  if (!staged[0] && !unstaged[0] && !untracked[0]) return 'No local changes to save\n'
  // Staging refuses what a commit cannot hold, and these files are about to be overwritten.
  await stage(repo, [...unstaged, ...untracked])

  const branch = head.branch ?? '(no branch)'
  const place = `${branch}: ${shortId(head.id)} ${subjectOf((await readCommit(repo, head.id)).message)}`
  const indexTree = await editTree(repo, head.tree, staged)
  const parent = [
    head.id,
    await writeCommit(repo, { tree: indexTree, parent: [head.id], message: `index on ${place}\n` }),
  ]
  if (untracked[0]) {
    const tree = await editTree(repo, EMPTY_TREE, untracked)
    parent.push(await writeCommit(repo, { tree, parent: [], message: `untracked files on ${place}\n` }))
  }
  const message = note ? `On ${branch}: ${note}` : `WIP on ${place}`
  const id = await writeCommit(repo, {
    tree: await editTree(repo, indexTree, unstaged),
    parent,
    message: `${message}\n`,
  })
  await appendReflog(repo, STASH, await readRef(repo, STASH), id, message)
  await writeRef(repo, STASH, id)

  // A file that left the index but not the folder is in no commit above, so it stays as it is.
  const unsaved = new Set(untracked[0] ? [] : status.untracked.map(({ path }) => path))
  await resetFiles(repo, head.tree, (path) => matches(path) && !unsaved.has(path))
  await resetIndex(repo, head.tree, matches)
  return `Saved working directory and index state ${message}\n`
}

async function apply(
  repo: Repository,
  call: Invocation,
  saved: Commit,
): Promise<{ stdout: string; exitCode: number }> {
  const before = (await readIndex(repo)).tree
  const labels = { ours: 'Updated upstream', theirs: 'Stashed changes' }
  const merged = await mergeIntoIndex(repo, await parentTree(repo, saved), saved.tree, labels)
  if (!merged.conflicts[0]) {
    // The changes come back unstaged, except that a new file stays known to git.
    const changes = (await diffTrees(repo, before, merged.tree)).filter((change) => change.before)
    await editIndex(
      repo,
      changes.map((change) => ({ path: change.path, after: change.before })),
    )
  }
  const untracked = saved.parent[2]
    ? await diffTrees(repo, EMPTY_TREE, (await readCommit(repo, saved.parent[2])).tree)
    : []
  if (visible(repo, untracked).length < untracked.length)
    throw new Error('That stash holds a secret file, so only the user can apply it.')
  const taken = untracked.find(({ path }) => repo.files.tree.stat(path))
  if (taken) throw new Error(`${taken.path} already exists, so the stash was not applied`)
  await writeWorkingFiles(repo, untracked)
  const stdout = describeMerge(repo, merged, labels) + (await longStatus(repo, call))
  return merged.conflicts[0]
    ? { stdout: `${stdout}The stash entry is kept in case you need it again.\n`, exitCode: 1 }
    : { stdout, exitCode: 0 }
}
