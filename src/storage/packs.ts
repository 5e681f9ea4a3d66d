import type { Blobs, Borrower } from '../fs/blobs'
import { concatBytes } from '../fs/entry'
import { collectSoon, release } from '../fs/release'
import { completed, keysOf, type Database, type PackIndex } from './database'

/** One record a file imports five times slower; one record for everything cannot be loaded on need. */
export const PACK_BYTES = 2 * 1024 * 1024

/** How many packs that have only been lent stay in memory, for a reader that goes on where it was. */
const IDLE_PACKS = 4

/** Up to this size, a project keeps every pack that it has loaded: freeing them would save too little. */
const SMALL_PROJECT_BYTES = 32 * 1024 * 1024

/** A pack that has to be loaded this often stays, so that scattered reads cost no more than a few passes. */
const LOADS_TO_STAY = 4

/** A pack in memory. Once `get` has handed out a view of it, it has a reader for good. */
interface Loaded {
  bytes: Promise<Uint8Array | undefined>
  readers: number
}

interface Place {
  pack: string
  start: number
  end: number
}

export interface Pack {
  index: PackIndex
  bytes: Uint8Array
}

/** Each pack is put together only when it is asked for. */
export function* toPacks(blobs: ReadonlyMap<string, Uint8Array>): Generator<Pack> {
  const groups: [hash: string, bytes: Uint8Array][][] = []
  let room = -1
  for (const blob of blobs) {
    if (blob[1].length > room) {
      groups.push([])
      room = PACK_BYTES
    }
    groups.at(-1)!.push(blob)
    room -= blob[1].length
  }
  for (const group of groups) {
    yield {
      index: {
        pack: crypto.randomUUID(),
        hashes: group.map(([hash]) => hash),
        sizes: group.map(([, bytes]) => bytes.length),
      },
      bytes: concatBytes(group.map(([, bytes]) => bytes)),
    }
  }
}

/** Stores a pack ahead of the commit that creates its project. */
export async function storePack(db: Database, project: string, { index, bytes }: Pack): Promise<void> {
  const transaction = db.transaction(['packs', 'packIndexes'], 'readwrite')
  const requests = [
    transaction.objectStore('packs').put(bytes, [project, index.pack]),
    transaction.objectStore('packIndexes').put(index, [project, index.pack]),
  ]
  transaction.commit()
  await completed(transaction, requests)
}

export const packSize = ({ sizes }: PackIndex): number => sizes.reduce((sum, size) => sum + size, 0)

/** A project's stored blobs. Their indexes are in memory; a pack is loaded when one of its blobs is read. */
export class PackedBlobs implements Blobs {
  private readonly db: Database
  private readonly project: string
  private readonly packs = new Map<string, PackIndex>()
  private readonly places = new Map<string, Place>()
  private readonly loaded = new Map<string, Loaded>()
  /** The loaded packs without a reader, in order of last use. */
  private readonly idle = new Set<string>()
  private readonly loads = new Map<string, number>()
  private storedBytes = 0

  constructor(db: Database, project: string) {
    this.db = db
    this.project = project
  }

  indexes(): PackIndex[] {
    return [...this.packs.values()]
  }

  /** Takes in a pack that has been stored. Without `bytes`, it is loaded on need. */
  add(index: PackIndex, bytes?: Uint8Array): void {
    const { pack, hashes, sizes } = index
    let end = 0
    hashes.forEach((hash, position) =>
      this.places.set(hash, { pack, start: end, end: (end += sizes[position]!) }),
    )
    if (!this.packs.has(pack)) this.storedBytes += end
    this.packs.set(pack, index)
    if (bytes) this.loaded.set(pack, { bytes: Promise.resolve(bytes), readers: 1 })
  }

  /** Forgets a pack that has been removed, but for the blobs that a later pack has taken over. */
  drop(pack: string): void {
    const index = this.packs.get(pack)
    if (index) this.storedBytes -= packSize(index)
    for (const hash of index?.hashes ?? []) if (this.places.get(hash)?.pack === pack) this.places.delete(hash)
    this.packs.delete(pack)
    this.loaded.delete(pack)
    this.idle.delete(pack)
    this.loads.delete(pack)
  }

  has(hash: string): boolean {
    return this.places.has(hash)
  }

  async get(hash: string): Promise<Uint8Array> {
    for (let place = this.places.get(hash); place; place = this.places.get(hash)) {
      const bytes = await this.hold(place.pack).bytes
      if (bytes) return bytes.subarray(place.start, place.end)
      await this.findMoved()
      if (this.places.get(hash)?.pack === place.pack)
        throw new Error("Part of this project is missing from the browser's storage.")
    }
    throw new Error('That version of the file is no longer stored.')
  }

  sizeOf(hash: string): number | undefined {
    const place = this.places.get(hash)
    return place && place.end - place.start
  }

  async lend(hashes: readonly string[], use: Borrower): Promise<void> {
    for (const [pack, inside] of Map.groupBy(hashes, (hash) => this.places.get(hash)?.pack)) {
      const held = pack === undefined ? undefined : this.hold(pack)
      try {
        const bytes = await held?.bytes
        for (const hash of inside) {
          // It may have been moved meanwhile.
          const place = this.places.get(hash)
          const isThere = bytes && place && place.pack === pack
          use(isThere ? bytes.subarray(place.start, place.end) : await this.get(hash), hash)
        }
      } finally {
        if (held) this.letGo(pack!, held)
      }
    }
  }

  private hold(pack: string): Loaded {
    let loaded = this.loaded.get(pack)
    if (!loaded) {
      const loads = (this.loads.get(pack) ?? 0) + 1
      loaded = { bytes: this.db.get('packs', [this.project, pack]), readers: loads < LOADS_TO_STAY ? 0 : 1 }
      loaded.bytes.catch(() => this.loaded.delete(pack))
      this.loads.set(pack, loads)
      this.loaded.set(pack, loaded)
    }
    loaded.readers++
    this.idle.delete(pack)
    return loaded
  }

  private letGo(pack: string, held: Loaded): void {
    if (--held.readers === 0 && this.loaded.get(pack) === held) this.idle.add(pack)
    if (this.storedBytes <= SMALL_PROJECT_BYTES) return
    for (const oldest of this.idle) {
      if (this.idle.size <= IDLE_PACKS) return
      void this.loaded.get(oldest)!.bytes.then((bytes) => bytes && release(bytes))
      this.loaded.delete(oldest)
      this.idle.delete(oldest)
      collectSoon()
    }
  }

  /** Reclaiming moves blobs to new packs, and a tab that follows may read one before it hears of that. */
  private async findMoved(): Promise<void> {
    for (const index of await this.db.getAll('packIndexes', keysOf(this.project)))
      if (!this.packs.has(index.pack)) this.add(index)
  }
}
