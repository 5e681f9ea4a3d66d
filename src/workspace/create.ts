import { release } from '../fs/release'
import { MAIN_COPY, type ImportReport, type Progress, type ProjectSource } from '../protocol/workspace'
import type { Database } from '../storage/database'
import { withNewProject } from '../storage/projects'
import { importInto } from './import'
import { Project } from './project'
import { GIT_DIR, ON_DISK } from './volumes'

/** The project exists from its first commit on, so an import that fails or is cancelled leaves nothing. */
export function createProject(
  db: Database,
  name: string,
  source: ProjectSource,
  onProgress: (progress: Progress) => void,
  signal: AbortSignal,
): Promise<{ project: Project; report: ImportReport }> {
  return withNewProject(db, async (id) => {
    const info = { id, name, createdAt: Date.now(), updatedAt: Date.now() }
    const project = new Project(db, id)
    project.writable = true
    const report = await project.transact(
      async (transaction) => {
        const copy = { files: transaction.volume(MAIN_COPY), gitDir: transaction.volume(GIT_DIR) }
        transaction.copies[ON_DISK] = MAIN_COPY
        const storeAhead = () => project.storeAhead(transaction.blobs)
        if (source.kind !== 'clone') {
          const unload = async () => (await storeAhead()).forEach(release)
          return importInto(copy, source, { onProgress, signal, unload })
        }
        const { cloneInto } = await import('./git-clone')
        return cloneInto(copy, source, { onProgress, signal, unload: storeAhead })
      },
      { creates: info, check: () => signal.throwIfAborted() },
    )
    project.writable = false
    return { project, report: { ...report, project: info } }
  })
}
