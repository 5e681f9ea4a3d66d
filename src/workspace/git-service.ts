import type { Write } from '../fs/change'
import { borrowedBlobs, exportGitDir } from '../git/export'
import { openRepository } from '../git/repository'
import { setUpRepository } from '../git/setup'
import { readStatus } from '../git/status'
import type { Git } from '../protocol/git'
import type { Grant, WorkingCopy } from './grant'

export const initRepository = (copy: WorkingCopy): Promise<void> => setUpRepository(openRepository(copy))

export const gitDirForExport = (copy: WorkingCopy): Promise<Write[]> => exportGitDir(openRepository(copy))

/** Blobs that no volume may name any more, and that history still needs. */
export const blobsHeldByGit = (copy: WorkingCopy): Promise<Set<string>> => borrowedBlobs(openRepository(copy))

export function gitService(grant: Grant): Git {
  return {
    async status() {
      const repo = openRepository(grant.look(), { hides: (path) => grant.hides(path) })
      const { head, unstaged, untracked } = await readStatus(repo)
      const files = [
        ...unstaged.map(({ path, after }) => ({ path, unstaged: after ? 'modified' : 'deleted' }) as const),
        ...untracked.map(({ path }) => ({ path, unstaged: 'untracked' }) as const),
      ]
      return { branch: head.branch, files }
    },
    command: async ({ args }) => ({
      stdout: '',
      stderr: `git: '${args[0]}' is not available.\n`,
      exitCode: 1,
    }),
  }
}
