import type { WorkspaceApi } from '../protocol/workspace'
import type { Database } from '../storage/database'
import { changeSetsOfTurn } from '../storage/journal'
import { ifUnlocked } from '../storage/lock'
import {
  checkCopy,
  compareCopies,
  createBranch,
  dropBranch,
  listBranches,
  mergeBranch,
  undoMerge,
} from './branches'
import { createProject } from './create'
import { Grant } from './grant'
import { grantPort } from './grant-port'
import { Project } from './project'
import { receiptOf } from './receipt'
import { replay } from './replay'
import { Views } from './views'

interface OpenProject {
  project: Project
  views: Views
  /** Tells the tabs that follow this project that it has changed. */
  channel: BroadcastChannel
}

const disk = () => import('./disk')

/** The only writer of files and git. */
export function createWorkspace(database: Promise<Database>): WorkspaceApi {
  const opened = new Map<string, Promise<OpenProject>>()
  const grants = new Map<string, Grant>()
  const grantsOn = (id: string) => [...grants.values()].filter(({ project }) => project.id === id)

  async function load(id: string): Promise<Project> {
    const project = new Project(await database, id)
    await project.catchUp()
    return project
  }

  function open(id: string): Promise<OpenProject> {
    if (!opened.has(id)) {
      const loading = load(id).then(follow)
      opened.set(id, loading)
      loading.catch(() => opened.delete(id))
    }
    return opened.get(id)!
  }

  const projectOf = async (id: string) => (await open(id)).project

  async function revoke(id: string): Promise<void> {
    const grant = grants.get(id)
    grants.delete(id)
    await grant?.revoke()
  }

  return {
    async create(...args) {
      const { project, report } = await createProject(await database, ...args)
      opened.set(project.id, Promise.resolve(follow(project)))
      return report
    },

    async exportZip(id, { withGit }) {
      // A project that is exported from the start screen does not stay in memory.
      const loading = opened.has(id) ? projectOf(id) : load(id)
      const [project, { exportProject }] = await Promise.all([loading, import('./export')])
      return exportProject(project, withGit)
    },

    async setWritable(id, writable) {
      const project = await projectOf(id)
      if (writable) await project.catchUp()
      project.writable = writable
    },

    async close(id) {
      const closing = opened.get(id)
      opened.delete(id)
      await Promise.all(grantsOn(id).map(({ spec }) => revoke(spec.id)))
      ;(await closing)?.channel.close()
    },

    async grant(spec) {
      const { project, views } = await open(spec.project)
      checkCopy(project, spec.copy)
      const grant = new Grant(project, spec)
      grants.set(spec.id, grant)
      return grantPort(grant, views)
    },

    narrow: (id, rights) => grants.get(id)?.narrow(rights),
    revoke,

    receipt: async (id, turn) => receiptOf(await changeSetsOfTurn(await database, id, turn)),

    async replay(id, copy, steps, { overwrite }) {
      const project = await projectOf(id)
      return project.transact((transaction) => {
        checkCopy(project, copy)
        return replay(transaction.volume(copy), steps, () => (overwrite ? 'replace' : undefined))
      })
    },

    branches: {
      list: async (id) => listBranches(await projectOf(id)),
      create: async (id) => createBranch(await projectOf(id)),
      compare: async (id, from, to) => compareCopies(await projectOf(id), from, to),
      merge: async (id, ...args) => mergeBranch(await projectOf(id), ...args),
      undoMerge: async (id, ...args) => undoMerge(await projectOf(id), ...args),
      async drop(id, copy) {
        const onBranch = grantsOn(id).filter(({ spec }) => spec.copy === copy)
        await Promise.all(onBranch.map(({ spec }) => revoke(spec.id)))
        await dropBranch(await projectOf(id), copy)
      },
    },

    disk: {
      link: async (id, folder) => (await disk()).linkFolder(await projectOf(id), folder),
      review: async (id) => (await disk()).reviewFolder(await projectOf(id)),
      read: async (id, path) => (await disk()).readFromFolder(await projectOf(id), path),
      save: async (id, ...args) => (await disk()).saveToFolder(await projectOf(id), ...args),
    },

    backup: {
      write: async (...args) => (await import('../storage/backup')).writeBackup(await database, ...args),
      describe: async (file) => (await import('../storage/restore')).describeBackup(file),
      restore: async (...args) => (await import('../storage/restore')).restoreBackup(await database, ...args),
    },

    async reclaim(id) {
      const { reclaim } = await import('./reclaim')
      const own = (await opened.get(id))?.project
      if (own?.writable) return reclaim(own, () => grantsOn(id))
      let freed = 0
      await ifUnlocked(id, async () => {
        const { project, channel } = follow(await load(id))
        project.writable = true
        freed = await reclaim(project, () => []).finally(() => channel.close())
      })
      return freed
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
