import { completed, keysOf, type Database, type ProjectRecord } from './database'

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
    ...(['projects', 'snapshots'] as const).map((store) => transaction.objectStore(store).delete(id)),
    ...(['changeSets', 'packs', 'packIndexes', 'settings'] as const).map((store) =>
      transaction.objectStore(store).delete(keysOf(id)),
    ),
  ])
}
