import { listProjects, removeLeftovers } from '../storage/projects'
import { DEVICE_SCOPE } from '../storage/settings'
import type { StorageServices } from '../ui/storage/StorageSettings'
import type { Platform } from './feature'

export const storageServices = ({ db, workspace, refreshProjects }: Platform): StorageServices => ({
  write: workspace.backup.write,
  describe: workspace.backup.describe,

  async restore(...args) {
    const names = await workspace.backup.restore(...args)
    // The store of settings in each tab, this one included, hears of changes on this channel.
    const stores = new BroadcastChannel('settings')
    for (const name of names) stores.postMessage([DEVICE_SCOPE, name])
    stores.close()
    await refreshProjects()
  },

  async reclaim(onProgress, signal) {
    await removeLeftovers(db)
    const projects = await listProjects(db)
    let freed = 0
    for (const [done, { id, name }] of projects.entries()) {
      signal.throwIfAborted()
      onProgress({ label: `Reclaiming space in ${name}`, done, total: projects.length })
      freed += await workspace.reclaim(id)
    }
    return freed
  },
})
