import { deleteDB } from 'idb'
import { completed, keysOf, type Database, type ProjectRecord } from './database'
import { ifUnlocked, lockName } from './lock'
import { secretsOf } from './settings'

/** The one used last comes first. */
export async function listProjects(db: Database): Promise<ProjectRecord[]> {
  return (await db.getAll('projects')).sort((a, b) => b.updatedAt - a.updatedAt)
}

export async function renameProject(db: Database, id: string, name: string): Promise<void> {
  const transaction = db.transaction('projects', 'readwrite')
  const record = await transaction.store.get(id)
  await completed(transaction, record ? [transaction.store.put({ ...record, name })] : [])
}

/** Removes its files, history, chats and settings, all at once. */
export async function deleteProject(db: Database, id: string): Promise<void> {
  const transaction = db.transaction(db.objectStoreNames, 'readwrite')
  const chats = await transaction.objectStore('chats').index('project').getAllKeys(id)
  const entries = transaction.objectStore('entries')
  const entryKeys = await Promise.all(chats.map((chat) => entries.index('chat').getAllKeys(chat)))
  await completed(transaction, [
    ...entryKeys.flat().map((key) => entries.delete(key)),
    ...chats.map((chat) => transaction.objectStore('chats').delete(chat)),
    ...(['projects', 'snapshots', 'folders'] as const).map((store) =>
      transaction.objectStore(store).delete(id),
    ),
    ...(['changeSets', 'packs', 'packIndexes', 'settings'] as const).map((store) =>
      transaction.objectStore(store).delete(keysOf(id)),
    ),
    transaction.objectStore('settings').delete(secretsOf(id)),
  ])
}

/** A feature that keeps a cache for each project names its database `latch-FEATURE:PROJECT`. */
const CACHE_NAME = /^latch-[\w-]+:(.+)$/

/** Removes what belongs to no project: the caches of deleted ones, and the packs of an import that died. */
export async function removeLeftovers(db: Database): Promise<void> {
  const isGone = async (id: string) => (await db.getKey('projects', id)) === undefined
  for (const id of new Set((await db.getAllKeys('packIndexes')).map(([project]) => project))) {
    // An import holds its project's lock until the project exists.
    if (await isGone(id)) await ifUnlocked(id, async () => (await isGone(id)) && deleteProject(db, id))
  }
  for (const { name = '' } of await indexedDB.databases()) {
    const id = CACHE_NAME.exec(name)?.[1]
    // Not awaited, since it waits for every tab that still has the cache open.
    if (id && (await isGone(id))) deleteDB(name).catch(() => {})
  }
}

/** Runs a job that stores a new project in several steps. If it fails, nothing of the project stays. */
export async function withNewProject<Result>(
  db: Database,
  job: (id: string) => Promise<Result>,
): Promise<Result> {
  const id = crypto.randomUUID()
  return navigator.locks.request(lockName(id), async () => {
    try {
      return await job(id)
    } catch (error) {
      await deleteProject(db, id)
      throw error
    }
  })
}
