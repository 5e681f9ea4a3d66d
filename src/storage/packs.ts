import type { Blobs } from '../fs/blobs'
import { concatBytes } from '../fs/entry'
import { completed, keysOf, type Database, type PackIndex } from './database'

/** One record a file imports five times slower; one record for everything cannot be loaded on need. */
export const PACK_BYTES = 2 * 1024 * 1024

export interface Pack {
  index: PackIndex
  bytes: Uint8Array
}

export function toPacks(blobs: ReadonlyMap<string, Uint8Array>): Pack[] {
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
  return groups.map((group) => ({
    index: {
      pack: crypto.randomUUID(),
      hashes: group.map(([hash]) => hash),
      sizes: group.map(([, bytes]) => bytes.length),
    },
    bytes: concatBytes(group.map(([, bytes]) => bytes)),
  }))
}

/** Stores packs ahead of the commit that creates their project. */
export async function storePacks(db: Database, project: string, packs: readonly Pack[]): Promise<void> {
  const transaction = db.transaction(['packs', 'packIndexes'], 'readwrite')
  const requests = packs.flatMap(({ index, bytes }) => [
    transaction.objectStore('packs').put(bytes, [project, index.pack]),
    transaction.objectStore('packIndexes').put(index, [project, index.pack]),
  ])
  transaction.commit()
  await completed(transaction, requests)
}

export const packSize = ({ sizes }: PackIndex): number => sizes.reduce((sum, size) => sum + size, 0)

/** A project's stored blobs. Their indexes are in memory; a pack is loaded when one of its blobs is read. */
export class PackedBlobs implements Blobs {
  private readonly db: Database
  private readonly project: string
  private readonly packs = new Map<string, PackIndex>()
  private readonly places = new Map<string, { pack: string; start: number; end: number }>()
  private readonly loaded = new Map<string, Promise<Uint8Array | undefined>>()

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
    this.packs.set(pack, index)
    if (bytes) this.loaded.set(pack, Promise.resolve(bytes))
  }

  /** Forgets a pack that has been removed, but for the blobs that a later pack has taken over. */
  drop(pack: string): void {
    for (const hash of this.packs.get(pack)?.hashes ?? [])
      if (this.places.get(hash)?.pack === pack) this.places.delete(hash)
    this.packs.delete(pack)
    this.loaded.delete(pack)
  }

  has(hash: string): boolean {
    return this.places.has(hash)
  }

  async get(hash: string): Promise<Uint8Array> {
    for (let place = this.places.get(hash); place; place = this.places.get(hash)) {
      const bytes = await this.load(place.pack)
      if (bytes) return bytes.subarray(place.start, place.end)
      await this.findMoved()
      if (this.places.get(hash)?.pack === place.pack)
        throw new Error("Part of this project is missing from the browser's storage.")
    }
    throw new Error('That version of the file is no longer stored.')
  }

  private load(pack: string): Promise<Uint8Array | undefined> {
    if (!this.loaded.has(pack)) {
      const loading = this.db.get('packs', [this.project, pack])
      this.loaded.set(pack, loading)
      loading.catch(() => this.loaded.delete(pack))
    }
    return this.loaded.get(pack)!
  }

  /** Reclaiming moves blobs to new packs, and a tab that follows may read one before it hears of that. */
  private async findMoved(): Promise<void> {
    for (const index of await this.db.getAll('packIndexes', keysOf(this.project)))
      if (!this.packs.has(index.pack)) this.add(index)
  }
}
