import { openDB, type IDBPDatabase, type IDBPObjectStore } from 'idb'

/** Part of a cache. If storage is full, gone or refused, reads find nothing and writes are dropped. */
export interface Shelf<Value> {
  all(): Promise<Map<string, Value>>
  put(values: ReadonlyMap<string, Value>): Promise<void>
  keepOnly(keys: ReadonlySet<string>): Promise<void>
}

type WritableStore = IDBPObjectStore<unknown, [string], string, 'readwrite'>

/** Raise it when terms, chunks or their encoding change: what was stored is then dropped. */
const VERSION = 5
const SHELVES = ['analyses', 'vectors'] as const

/** A database named in this way is deleted along with its project. */
const nameOf = (project: string): string => `latch-code:${project}`

export function openShelves(project: string): <Value>(name: (typeof SHELVES)[number]) => Shelf<Value> {
  const opened: Promise<IDBPDatabase> = openDB(nameOf(project), VERSION, {
    upgrade(db) {
      for (const name of Array.from(db.objectStoreNames)) db.deleteObjectStore(name)
      for (const name of SHELVES) db.createObjectStore(name, { autoIncrement: true })
    },
    blocking: () => void opened.then((db) => db.close()),
  })
  const tryTo = <Result>(job: (db: IDBPDatabase) => Promise<Result>) =>
    opened.then(job).catch(() => undefined)

  // A record holds all the values of one `put`: a record for each costs several times the time and the memory.
  return <Value>(name: string): Shelf<Value> => {
    const merged = (records: ReadonlyMap<string, Value>[] = []) => {
      const values = new Map<string, Value>()
      for (const record of records) record.forEach((value, key) => values.set(key, value))
      return values
    }
    const write = (change: (store: WritableStore) => Promise<unknown>) =>
      tryTo((db) => {
        const { store, done } = db.transaction(name, 'readwrite', { durability: 'relaxed' })
        return Promise.all([change(store), done])
      })
    return {
      all: async () => merged(await tryTo((db) => db.getAll(name))),
      async put(values) {
        if (values.size > 0) await write((store) => store.add(values))
      },
      async keepOnly(keys) {
        await write(async (store) => {
          for await (const cursor of store) {
            const record: Map<string, Value> = cursor.value
            const kept = new Map([...record].filter(([key]) => keys.has(key)))
            if (kept.size < record.size) await (kept.size > 0 ? cursor.update(kept) : cursor.delete())
          }
        })
      },
    }
  }
}
