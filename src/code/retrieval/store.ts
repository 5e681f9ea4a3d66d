import { openDB, unwrap, type IDBPDatabase } from 'idb'

/** Part of a cache. If storage is full, gone or refused, reads find nothing and writes are dropped. */
export interface Shelf<Value> {
  all(): Promise<Map<string, Value>>
  put(values: ReadonlyMap<string, Value>): Promise<void>
  keepOnly(keys: ReadonlySet<string>): Promise<void>
}

/** Raise it when terms, chunks or their encoding change: what was stored is then dropped. */
const VERSION = 4
const SHELVES = ['analyses', 'vectors'] as const

/** A database named in this way is deleted along with its project. */
const nameOf = (project: string): string => `latch-code:${project}`

export function openShelves(project: string): <Value>(name: (typeof SHELVES)[number]) => Shelf<Value> {
  const opened: Promise<IDBPDatabase> = openDB(nameOf(project), VERSION, {
    upgrade(db) {
      for (const name of Array.from(db.objectStoreNames)) db.deleteObjectStore(name)
      for (const name of SHELVES) db.createObjectStore(name)
    },
    blocking: () => void opened.then((db) => db.close()),
  })
  const tryTo = <Result>(job: (db: IDBPDatabase) => Promise<Result>) =>
    opened.then(job).catch(() => undefined)

  return <Value>(name: string): Shelf<Value> => {
    const write = (change: (store: IDBObjectStore) => void) =>
      tryTo((db) => {
        const { store, done } = db.transaction(name, 'readwrite', { durability: 'relaxed' })
        change(unwrap(store))
        return done
      })
    return {
      async all() {
        const entries = await tryTo(async (db) => {
          const { store } = db.transaction(name)
          const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()])
          return keys.map((key, index) => [key as string, values[index] as Value] as const)
        })
        return new Map(entries)
      },
      async put(values) {
        if (values.size > 0) await write((store) => values.forEach((value, key) => store.put(value, key)))
      },
      async keepOnly(keys) {
        const stored = (await tryTo((db) => db.getAllKeys(name))) ?? []
        await write((store) =>
          stored.filter((key) => !keys.has(key as string)).forEach((key) => store.delete(key)),
        )
      },
    }
  }
}
