import type { Blobs } from '../fs/blobs'
import { concatBytes } from '../fs/entry'
import { keysOf, type Database, type PackIndex } from './database'

/** One record a file imports five times slower; one record for everything cannot be loaded on need. */
const PACK_BYTES = 2 * 1024 * 1024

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

/** A project's stored blobs. Their indexes are in memory; a pack is loaded when one of its blobs is read. */
export class PackedBlobs implements Blobs {
  private readonly db: Database
  private readonly project: string
  private readonly places = new Map<string, { pack: string; start: number; end: number }>()
  private readonly loaded = new Map<string, Promise<Uint8Array>>()

  constructor(db: Database, project: string) {
    this.db = db
    this.project = project
  }

  async loadIndexes(): Promise<void> {
    for (const index of await this.db.getAll('packIndexes', keysOf(this.project))) this.addIndex(index)
  }

  /** Takes in a pack that has just been stored. */
  add({ index, bytes }: Pack): void {
    this.addIndex(index)
    this.loaded.set(index.pack, Promise.resolve(bytes))
  }

  has(hash: string): boolean {
    return this.places.has(hash)
  }

  async get(hash: string): Promise<Uint8Array> {
    const place = this.places.get(hash)
    if (!place) throw new Error('That version of the file is no longer stored.')
    if (!this.loaded.has(place.pack)) this.loaded.set(place.pack, this.load(place.pack))
    return (await this.loaded.get(place.pack)!).subarray(place.start, place.end)
  }

  private addIndex({ pack, hashes, sizes }: PackIndex): void {
    let end = 0
    hashes.forEach((hash, position) =>
      this.places.set(hash, { pack, start: end, end: (end += sizes[position]!) }),
    )
  }

  private async load(pack: string): Promise<Uint8Array> {
    try {
      const bytes = await this.db.get('packs', [this.project, pack])
      if (!bytes) throw new Error("Part of this project is missing from the browser's storage.")
      return bytes
    } catch (error) {
      this.loaded.delete(pack)
      throw error
    }
  }
}
