import { openDB, type DBSchema, type IDBPDatabase } from 'idb'
import type { ChatInfo, LogEntry } from '../chat/entry'
import type { Change } from '../fs/change'
import type { Entry } from '../fs/entry'

export interface ProjectRecord {
  id: string
  name: string
  createdAt: number
  updatedAt: number
  /** The number of its last change set. */
  head: number
}

/** One atomic step of a project. A volume is a working copy, or the files of `.git`. */
export interface ChangeSet {
  project: string
  number: number
  turn?: string
  volumes: Record<string, Change[]>
  /** After the changes, each of these volumes becomes a copy of the one named, or with `null` is removed. */
  copies?: Record<string, string | null>
  /** The ids of the packs that it stored, and of those that it removed. */
  packs: { added: string[]; dropped: string[] }
}

/** Every volume as it stood after change set `number`, so that opening replays only the later ones. */
export interface Snapshot {
  number: number
  volumes: Record<string, [path: string, entry: Entry][]>
  /** The volumes that are stored as their difference from the main copy. */
  copies: Record<string, Change[]>
}

/** The blobs of a pack, in the order in which they lie there. */
export interface PackIndex {
  pack: string
  hashes: string[]
  sizes: number[]
}

interface Schema extends DBSchema {
  projects: { key: string; value: ProjectRecord }
  changeSets: {
    key: [project: string, number: number]
    value: ChangeSet
    indexes: { turn: [string, string] }
  }
  snapshots: { key: string; value: Snapshot }
  packs: { key: [project: string, pack: string]; value: Uint8Array }
  packIndexes: { key: [project: string, pack: string]; value: PackIndex }
  chats: { key: string; value: ChatInfo; indexes: { project: string } }
  entries: { key: number; value: { chat: string; entry: LogEntry }; indexes: { chat: string } }
  /** The folder on disk that a project is saved to. */
  folders: { key: string; value: FileSystemDirectoryHandle }
  /** The scope is a project's id, `device` or `secrets`. */
  settings: { key: [scope: string, name: string]; value: { name: string; value: unknown } }
}

export type Database = IDBPDatabase<Schema>

/** Step N takes a database from version N to N + 1. Released steps never change. */
const MIGRATIONS: ((db: Database) => void)[] = [
  (db) => {
    db.createObjectStore('projects', { keyPath: 'id' })
    db.createObjectStore('changeSets', { keyPath: ['project', 'number'] }).createIndex('turn', [
      'project',
      'turn',
    ])
    db.createObjectStore('snapshots')
    db.createObjectStore('packs')
    db.createObjectStore('packIndexes')
    db.createObjectStore('chats', { keyPath: 'id' }).createIndex('project', 'project')
    db.createObjectStore('entries', { autoIncrement: true }).createIndex('chat', 'chat')
    db.createObjectStore('folders')
    db.createObjectStore('settings')
  },
]

export const SCHEMA_VERSION = MIGRATIONS.length

export async function openDatabase(name = 'latch'): Promise<Database> {
  const db: Database = await openDB<Schema>(name, SCHEMA_VERSION, {
    upgrade: (upgrading, from) => MIGRATIONS.slice(from).forEach((migrate) => migrate(upgrading)),
    // A newer Latch in another tab is waiting to migrate.
    blocking: () => db.close(),
  }).catch((error: unknown) => {
    if (!(error instanceof DOMException && error.name === 'VersionError')) throw error
    throw new Error(
      'Your projects were saved by a newer version of Latch, and are untouched. Close its other tabs, then reload while online to update.',
      { cause: error },
    )
  })
  return db
}

/** Every key that starts with `scope`: an array sorts after any string or number. */
export const keysOf = (scope: string): IDBKeyRange => IDBKeyRange.bound([scope], [scope, []])

/** Awaits a write, and words its failure for the user. */
export async function saved<Result>(write: Promise<Result>): Promise<Result> {
  try {
    return await write
  } catch (error) {
    if (!(error instanceof DOMException)) throw error
    const reason =
      error.name === 'QuotaExceededError'
        ? "the browser's storage is full. Reclaim space under Settings, Storage, or delete a project."
        : `the browser's storage failed (${error.message}). Reload the page and try again.`
    throw new Error(`Not saved: ${reason}`, { cause: error })
  }
}

/** Awaits a transaction. Its requests fail with a bare "aborted", so the cause comes from the transaction. */
export async function completed(
  transaction: { done: Promise<void>; error: DOMException | null },
  requests: Promise<unknown>[],
): Promise<void> {
  const outcome = Promise.all([transaction.done, ...requests])
  await saved(outcome.catch((error: unknown) => Promise.reject(transaction.error ?? error)))
}
