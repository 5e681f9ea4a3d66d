import { MAIN_COPY, type WorkspaceApi } from '../protocol/workspace'
import type { Database } from '../storage/database'
import { changeSetsOfTurn } from '../storage/journal'
import { Grant } from './grant'
import { grantPort } from './grant-port'
import { readSource } from './import'
import { GIT_DIR, Project } from './project'
import { receiptOf, undoTurn } from './undo'
import { Views } from './views'

interface OpenProject {
  project: Project
  views: Views
  /** Tells the tabs that follow this project that it has changed. */
  channel: BroadcastChannel
}

/** The only writer of files and git. */
export function createWorkspace(database: Promise<Database>): WorkspaceApi {
  const opened = new Map<string, Promise<OpenProject>>()
  const grants = new Map<string, Grant>()

  function open(id: string): Promise<OpenProject> {
    if (!opened.has(id)) {
      const loading = database.then(async (db) => {
        const project = new Project(db, id)
        await project.catchUp()
        return follow(project)
      })
      opened.set(id, loading)
      loading.catch(() => opened.delete(id))
    }
    return opened.get(id)!
  }

  async function revoke(id: string): Promise<void> {
    const grant = grants.get(id)
    grants.delete(id)
    await grant?.revoke()
  }

  return {
    async create(name, source, onProgress, signal) {
      const [{ files, gitDir, leftOut }, { initRepository }] = await Promise.all([
        readSource(source, onProgress, signal),
        import('./git-service'),
      ])
      onProgress({ label: 'Saving', done: 0 })
      const info = { id: crypto.randomUUID(), name, createdAt: Date.now(), updatedAt: Date.now() }
      const project = new Project(await database, info.id)
      project.writable = true
      await project.transact(
        async (transaction) => {
          const copy = { files: transaction.volume(MAIN_COPY), gitDir: transaction.volume(GIT_DIR) }
          await Promise.all([copy.files.apply(files), copy.gitDir.apply(gitDir)])
          await initRepository(copy)
        },
        { creates: info, check: () => signal.throwIfAborted() },
      )
      project.writable = false
      opened.set(info.id, Promise.resolve(follow(project)))
      return {
        project: info,
        files: files.filter(({ content }) => content instanceof Uint8Array).length,
        leftOut,
      }
    },

    async exportZip(id, { withGit }) {
      const [{ project }, { exportProject }] = await Promise.all([open(id), import('./export')])
      return exportProject(project, withGit)
    },

    async setWritable(id, writable) {
      const { project } = await open(id)
      if (writable) await project.catchUp()
      project.writable = writable
    },

    async close(id) {
      const closing = opened.get(id)
      opened.delete(id)
      await Promise.all(
        [...grants].filter(([, { project }]) => project.id === id).map(([grant]) => revoke(grant)),
      )
      ;(await closing)?.channel.close()
    },

    async grant(spec) {
      const { project, views } = await open(spec.project)
      const grant = new Grant(project, spec)
      grants.set(spec.id, grant)
      return grantPort(grant, views)
    },

    narrow: (id, rights) => grants.get(id)?.narrow(rights),
    revoke,

    receipt: async (id, turn) => receiptOf(await changeSetsOfTurn(await database, id, turn)),

    async undo(id, turn, { overwrite }) {
      const { project } = await open(id)
      return undoTurn(project, await changeSetsOfTurn(await database, id, turn), overwrite)
    },
  }
}

function follow(project: Project): OpenProject {
  const channel = new BroadcastChannel(`project:${project.id}`)
  // A follower that fails to catch up tries again at the next change, and before it takes over.
  channel.addEventListener('message', () => void project.catchUp().catch(() => {}))
  project.onChange(() => project.writable && channel.postMessage('changed'))
  return { project, views: new Views(), channel }
}
