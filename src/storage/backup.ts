import { BlobReader, BlobWriter, ZipWriter } from '@zip.js/zip.js/lib/zip-core-native.js'
import { backupPaths, MANIFEST } from './backup-format'
import { keysOf, SCHEMA_VERSION, type Database } from './database'
import { listProjects } from './projects'
import { DEVICE_SCOPE } from './settings'

type File = [path: string, content: Blob]

const json = (value: unknown): Blob => new Blob([JSON.stringify(value)])

/** Every project with its history, branches and chats, and every setting that is not a secret. */
export async function writeBackup(
  db: Database,
  onProgress: (progress: { label: string; done: number; total: number }) => void,
  signal: AbortSignal,
): Promise<Blob> {
  const zip = new ZipWriter(new BlobWriter('application/zip'), { useWebWorkers: false })
  const names: string[] = []
  for (const { id, name } of await listProjects(db)) {
    const files = await readProject(db, id, backupPaths(names.length))
    if (files.length > 0) names.push(name)
    for (const [done, [path, content]] of files.entries()) {
      signal.throwIfAborted()
      onProgress({ label: `Backing up ${name}`, done, total: files.length })
      await zip.add(path, new BlobReader(content))
    }
  }
  const settings = await db.getAll('settings', keysOf(DEVICE_SCOPE))
  const manifest = { version: SCHEMA_VERSION, createdAt: Date.now(), projects: names, settings }
  await zip.add(MANIFEST, new BlobReader(json(manifest)))
  return zip.close()
}

/** In one transaction, so that a tab that goes on writing cannot leave the copy half way between two states. */
async function readProject(db: Database, id: string, paths: ReturnType<typeof backupPaths>): Promise<File[]> {
  const transaction = db.transaction(db.objectStoreNames)
  const [project, snapshot, changeSets, packIndexes, chats, settings] = await Promise.all([
    transaction.objectStore('projects').get(id),
    transaction.objectStore('snapshots').get(id),
    transaction.objectStore('changeSets').getAll(keysOf(id)),
    transaction.objectStore('packIndexes').getAll(keysOf(id)),
    transaction.objectStore('chats').index('project').getAll(id),
    transaction.objectStore('settings').getAll(keysOf(id)),
  ])
  if (!project) return []
  const files: File[] = [
    [paths.records, json({ project, snapshot, changeSets, packIndexes, chats, settings })],
  ]
  for (const [position, chat] of chats.entries()) {
    const records = await transaction.objectStore('entries').index('chat').getAll(chat.id)
    files.push([paths.chat(position), json(records.map(({ entry }) => entry))])
  }
  for (const [position, { pack }] of packIndexes.entries()) {
    const bytes = await transaction.objectStore('packs').get([id, pack])
    if (!bytes) throw new Error(`Part of ${project.name} is missing from the browser's storage.`)
    files.push([paths.pack(position), new Blob([bytes.slice()])])
  }
  return files
}
