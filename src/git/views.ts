import { formatBytes } from '../fs/limits'
import { isBinary, plainText } from '../fs/text'
import type { ChangedFile, Commit, Comparison, FileVersions, GitRefs, GitStatus } from '../protocol/git'
import { contentOf } from './format/diff'
import { commitNamed, decorations, parentTree, shallowCommits, trackingOf, walkHistory } from './history'
import { readCommit } from './objects'
import { readPending } from './pending'
import { readHead, readReflog, refsIn } from './refs'
import { listRemotes } from './remote/remotes'
import { visible, type Repository } from './repository'
import { compareFile, versionOf } from './staging'
import { readStatus } from './status'
import { diffTrees, sortByPath, type ItemChange } from './trees'

// The repository as the interface shows it: data, where commands give text.

const LARGEST_SHOWN = 2 * 1024 * 1024

const toFile = ({ path, before, after }: ItemChange): ChangedFile => ({
  path,
  state: !before ? 'added' : after ? 'modified' : 'deleted',
})

export async function statusView(repo: Repository): Promise<GitStatus> {
  const { head, staged, unstaged, untracked, conflicts } = await readStatus(repo)
  const tracking = await trackingOf(repo, head)
  return {
    branch: head.branch,
    head: head.id,
    upstream: tracking?.isGone ? undefined : tracking,
    pending: await readPending(repo),
    staged: staged.map(toFile),
    unstaged: sortByPath([...unstaged, ...untracked]).map(toFile),
    conflicted: conflicts.map(({ path, base, ours, theirs }) => ({
      path,
      deletedBy: !base || (ours && theirs) ? undefined : ours ? 'theirs' : 'ours',
    })),
  }
}

export async function refsView(repo: Repository): Promise<GitRefs> {
  const names = async (folder: string) => (await refsIn(repo, folder)).map(({ name }) => name)
  return {
    branches: await names('refs/heads'),
    remoteBranches: (await names('refs/remotes')).filter((name) => !name.endsWith('/HEAD')),
    remotes: await listRemotes(repo),
    stashes: (await readReflog(repo, 'refs/stash')).map(({ id, reason }) => ({ id, message: reason })),
  }
}

export async function logView(repo: Repository, limit: number): Promise<Commit[]> {
  const [head, refs, shallow] = await Promise.all([readHead(repo), decorations(repo), shallowCommits(repo)])
  const commits: Commit[] = []
  for await (const { id, message, author } of walkHistory(repo, { include: head.id ? [head.id] : [] })) {
    commits.push({
      id,
      message,
      author: { name: author.name, email: author.email, at: author.timestamp * 1000 },
      refs: (refs.get(id) ?? [])
        .map((name) => name.replace(/^(HEAD -> |tag: )/, ''))
        .filter((name) => !name.endsWith('HEAD')),
      isShallow: shallow.has(id) && (await readCommit(repo, id)).parent.length > 0,
    })
    if (commits.length >= limit) break
  }
  return commits
}

export async function changesView(repo: Repository, revision: string): Promise<ChangedFile[]> {
  const commit = await commitNamed(repo, revision)
  return visible(repo, await diffTrees(repo, await parentTree(repo, commit), commit.tree)).map(toFile)
}

export async function versionsView(
  repo: Repository,
  path: string,
  comparison: Comparison,
): Promise<FileVersions> {
  const change = await compareFile(repo, path, comparison)
  const [old, current] = [await contentOf(repo, change.before), await contentOf(repo, change.after)]
  const note = (text: string) => ({ kind: 'note', note: text }) as const
  const sizes = [change.before && old, change.after && current]
    .flatMap((side) => (side ? formatBytes(side.length) : []))
    .join(' → ')
  if (isBinary(old) || isBinary(current)) return note(`A binary file (${sizes}).`)
  if (Math.max(old.length, current.length) > LARGEST_SHOWN)
    return note(`Too large to compare here (${sizes}).`)

  const [before, after] = [plainText(old), plainText(current)]
  if (before !== after) return { kind: 'text', before, after, version: versionOf(change) }
  if (!change.before || !change.after) return note('An empty file.')
  if (change.before.mode !== change.after.mode)
    return note(`Its mode changed: ${change.before.mode} → ${change.after.mode}.`)
  return note(
    change.before.id === change.after.id ? 'No changes.' : 'Only line ends or the encoding changed.',
  )
}
