import type { OtherProjects } from '../protocol/other-projects'
import type { Remote } from '../protocol/rpc'
import type { TurnService } from '../protocol/turn'
import { MAIN_COPY, type ProjectInfo, type WorkspaceApi } from '../protocol/workspace'

const folded = (name: string): string => name.normalize().trim().toLowerCase()

export function otherProjects(
  others: () => readonly ProjectInfo[],
  workspace: Remote<WorkspaceApi>,
): TurnService {
  /** The project of each live grant. */
  const grants = new Map<string, string>()

  /** The last reader frees the project's memory. */
  function release(grant: string, project: string): Promise<void> {
    grants.delete(grant)
    return [...grants.values()].includes(project) ? workspace.revoke(grant) : workspace.close(project)
  }

  return {
    isOffered: () => others().length > 0,
    open: async ({ signal }): Promise<OtherProjects> => ({
      find(name) {
        const [found, twin] = others().filter((it) => folded(it.name) === folded(name))
        if (!found)
          throw new Error(`The user has no other project named ${JSON.stringify(name)}. Ask for its name.`)
        if (twin) throw new Error(`Several projects are named ${found.name}. Ask the user to rename one.`)
        return { id: found.id, name: found.name }
      },

      read(project) {
        signal.throwIfAborted()
        if (!others().some(({ id }) => id === project)) throw new Error('That project has been deleted.')
        const id = crypto.randomUUID()
        grants.set(id, project)
        signal.addEventListener('abort', () => void release(id, project).catch(() => {}))
        return workspace.grant({
          id,
          project,
          copy: MAIN_COPY,
          rights: { access: 'read' },
          seesSecrets: false,
        })
      },
    }),
  }
}
