import { decodeText } from '../../fs/text'
import { formatDiff } from '../format/diff'
import { commitNamed, parentTree } from '../history'
import { readIndex } from '../index-state'
import { readCommit, shortId, subjectOf, writeCommit } from '../objects'
import { readPending, writePending } from '../pending'
import { advanceHead, readHead } from '../refs'
import { visible, type Repository } from '../repository'
import { stage } from '../staging'
import { diffTrees, editTree } from '../trees'
import { changesBetween } from './diff'
import { editsToStage, knownPaths } from './files'
import type { Invocation, LocalCommand } from './invocation'
import { longStatus } from './status'

export const commit: LocalCommand = async (repo, call) => {
  const { matches } = call.pathspec()
  const pending = await readPending(repo)
  if (pending && (call.paths[0] || call.has('amend')))
    throw new Error(`Finish the ${pending.kind} with a plain commit first.`)
  const head = await readHead(repo)
  if (call.paths[0]) await stageNamed(repo, call, head.tree)
  else if (call.has('all')) await stage(repo, await editsToStage(repo, matches, 'tracked'))
  const index = await readIndex(repo)
  if (index.conflicts.length > 0) {
    throw new Error(
      'Committing is not possible because you have unmerged files. Fix them, then git add each one.',
    )
  }

  // What the user has staged of a secret file stays staged. A merge, though, is whole or it is wrong.
  const staged = async () =>
    visible(repo, await diffTrees(repo, head.tree, index.tree)).filter(({ path }) => matches(path))
  const tree =
    !pending && (repo.hides || call.paths[0]) ? await editTree(repo, head.tree, await staged()) : index.tree
  if (tree === head.tree && pending?.kind !== 'merge' && !call.has('amend', 'allow-empty')) {
    return { stdout: await longStatus(repo, call), exitCode: 1 }
  }

  const amended = call.has('amend') ? await readCommit(repo, (await commitNamed(repo, 'HEAD')).id) : undefined
  const picked = pending?.kind === 'cherry-pick' ? await readCommit(repo, pending.id) : undefined
  const message = tidy((await messageGiven(repo, call)) ?? amended?.message ?? pending?.message ?? '')
  if (!message) throw new Error('A commit needs a message. There is no editor here, so give it with -m.')
  const parent =
    amended?.parent ??
    [head.id, pending?.kind === 'merge' && pending.id].filter((id) => typeof id === 'string')
  const id = await writeCommit(repo, { tree, parent, message, author: (amended ?? picked)?.author })
  const kind = amended ? 'amend' : (pending?.kind ?? (head.id ? undefined : 'initial'))
  await advanceHead(repo, id, `commit${kind ? ` (${kind})` : ''}: ${subjectOf(message)}`)
  await writePending(repo, undefined)

  const heading = `[${head.branch ?? 'detached HEAD'}${head.id ? '' : ' (root-commit)'} ${shortId(id)}] ${subjectOf(message)}\n`
  if (call.has('quiet') || parent.length > 1) return heading
  const changes = await changesBetween(repo, call, [
    await parentTree(repo, await commitNamed(repo, id)),
    tree,
  ])
  return heading + (await formatDiff(repo, changes, { parts: ['shortstat', 'summary'], quote: call.quote }))
}

/** A file that is named is committed as it is in the folder, if either the index or the last commit has it. */
async function stageNamed(repo: Repository, call: Invocation, headTree: string): Promise<void> {
  const { matches, checkAgainst } = call.pathspec()
  const known = await knownPaths(repo, headTree)
  checkAgainst([...known])
  await stage(repo, await editsToStage(repo, (path) => known.has(path) && matches(path), 'all'))
}

async function messageGiven(repo: Repository, call: Invocation): Promise<string | undefined> {
  const file = call.value('file')
  if (file === undefined) return call.has('message') ? call.values('message').join('\n\n') : undefined
  if (file === '-') return call.stdin
  const bytes = repo.hides?.(call.resolve(file)) ? undefined : await repo.files.read(call.resolve(file))
  if (!bytes) throw new Error(`could not read log file '${file}'`)
  return decodeText(bytes)
}

/** Git's `whitespace` clean-up. A NUL would make the commit fail `git fsck`. */
export function tidy(message: string): string {
  const lines = message
    .replaceAll('\0', '')
    .split('\n')
    .map((line) => line.trimEnd())
  const text = lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd()
  return text && `${text}\n`
}
