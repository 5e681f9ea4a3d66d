import type { Remote } from '../protocol/rpc'
import type { ProjectInfo, WorkspaceApi } from '../protocol/workspace'
import type { Database } from '../storage/database'
import { deleteProject, removeLeftovers, renameProject } from '../storage/projects'
import type { Projects } from '../ui/app-context'
import { createInOwnThread } from './workspace-thread'

export function createProjects(
  db: Database,
  workspace: Remote<WorkspaceApi>,
  list: () => readonly ProjectInfo[],
  refresh: () => Promise<void>,
  /** Closes a project if it is the one on screen. */
  leave: (id: string) => Promise<void>,
): Projects {
  return {
    list,
    exportZip: workspace.exportZip,

    async create(name, source, ...job) {
      const report = await createInOwnThread(name, source, ...job)
      // Without the link the project is whole, and the first save asks for the folder.
      if ('folder' in source && source.folder)
        await db.put('folders', source.folder, report.project.id).catch(() => {})
      await refresh()
      return report
    },

    rename: (id, name) => renameProject(db, id, name).then(refresh),

    async remove(id) {
      await leave(id)
      await workspace.close(id)
      await deleteProject(db, id)
      await refresh()
      await removeLeftovers(db)
    },
  }
}
