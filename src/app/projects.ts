import type { Remote } from '../protocol/rpc'
import type { ProjectInfo, WorkspaceApi } from '../protocol/workspace'
import type { Database } from '../storage/database'
import { deleteProject, removeLeftovers, renameProject } from '../storage/projects'
import type { Projects } from '../ui/app-context'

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

    async create(...args) {
      const report = await workspace.create(...args)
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
