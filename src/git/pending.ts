import type { GitStatus } from '../protocol/git'
import { readGitFile, writeGitFiles, type Repository } from './repository'

const HEADS = { merge: 'MERGE_HEAD', 'cherry-pick': 'CHERRY_PICK_HEAD', revert: 'REVERT_HEAD' } as const

/** A merge, cherry-pick or revert that has not been committed yet, in git's own files. */
export type Pending = NonNullable<GitStatus['pending']> & { id: string }

export async function readPending(repo: Repository): Promise<Pending | undefined> {
  for (const kind of Object.keys(HEADS) as Pending['kind'][]) {
    const id = (await readGitFile(repo, HEADS[kind]))?.slice(0, 40)
    if (id)
      return {
        kind,
        id,
        message: ((await readGitFile(repo, 'MERGE_MSG')) ?? '').replace(/\n# Conflicts:\n.*/s, '').trim(),
      }
  }
  return undefined
}

export function writePending(repo: Repository, pending: Pending | undefined): Promise<void> {
  const none = Object.fromEntries([...Object.values(HEADS), 'MERGE_MSG'].map((file) => [file, undefined]))
  const files = pending && { [HEADS[pending.kind]]: `${pending.id}\n`, MERGE_MSG: `${pending.message}\n` }
  return writeGitFiles(repo, { ...none, ...files })
}

export async function checkNothingPending(repo: Repository): Promise<void> {
  const kind = (await readPending(repo))?.kind
  if (kind) throw new Error(`A ${kind} is under way. Commit it, or run git ${kind} --abort.`)
}
