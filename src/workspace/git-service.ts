import type { Write } from '../fs/change'
import type { Session } from '../git/commands/invocation'
import { borrowedBlobs, exportGitDir } from '../git/export'
import { Memory, openRepository } from '../git/repository'
import { setUpRepository } from '../git/setup'
import { applyHunk } from '../git/staging'
import { changesView, logView, refsView, statusView, versionsView } from '../git/views'
import type { Git } from '../protocol/git'
import { MAIN_COPY, type LeftOut } from '../protocol/workspace'
import type { Grant, WorkingCopy } from './grant'
import { gitSettingsOf } from './lent-settings'
import type { Project } from './project'

export const initRepository = (copy: WorkingCopy): Promise<LeftOut[]> => setUpRepository(openRepository(copy))

export const gitDirForExport = (copy: WorkingCopy): Promise<Write[]> => exportGitDir(openRepository(copy))

/** Stored blobs that history needs, even if no volume names them any more. */
export const blobsHeldByGit = (copy: WorkingCopy): Promise<Set<string>> => borrowedBlobs(openRepository(copy))

/** What the grants on one project share. */
const memories = new WeakMap<Project, Memory>()

export function gitService(grant: Grant): Git {
  const { project, spec } = grant
  if (!memories.has(project)) memories.set(project, new Memory())
  const options = {
    memory: memories.get(project)!,
    hides: spec.seesSecrets ? undefined : (path: string) => grant.hides(path),
  }
  const look = () => openRepository(grant.look(), options)

  function checkWritable(): void {
    if (spec.copy !== MAIN_COPY) {
      throw new Error(
        "On a plan's branch git can only read. The user merges its files into the project, and commits there.",
      )
    }
    grant.checkGitWrite()
    if (!project.writable)
      throw new Error('This project is open in another tab. Take it over to make changes here.')
  }

  const change: Session['change'] = async (job) => {
    checkWritable()
    const author = await gitSettingsOf(project)?.author()
    return grant.change((copy) => job(openRepository(copy, { ...options, author })))
  }

  return {
    status: () => statusView(look()),
    refs: () => refsView(look()),
    log: (limit) => logView(look(), limit),
    changesOf: (commit) => changesView(look(), commit),
    versions: (path, comparison) => versionsView(look(), path, comparison),
    applyHunk: (...hunk) => change((repo) => applyHunk(repo, ...hunk)),

    async command(command, signal, onProgress = () => {}) {
      const session: Session = {
        look: async () => ({ ...look(), author: await gitSettingsOf(project)?.author() }),
        change,
        checkWritable,
        async accessTo(url) {
          const settings = gitSettingsOf(project)
          if (!settings) throw new Error('Remotes can be reached only while the project is open.')
          return settings.accessTo(url)
        },
        onProgress,
        signal: AbortSignal.any([signal, grant.signal]),
      }
      const { runCommand } = await import('../git/commands/run')
      return runCommand(session, { ...command, approved: spec.turn ? (command.approved ?? []) : undefined })
    },
  }
}
