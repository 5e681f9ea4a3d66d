// A program reads files synchronously, and the sandbox can share no memory with us. So the project goes
// in as a few Blobs: they are posted without a copy, and a worker can read a part of one synchronously.
import type { Entry } from '../../fs/entry'
import { isInNodeModules } from '../../fs/path'

/** The listings of some folders, as JSON, then the contents of the files directly inside them. */
export interface Bucket {
  blob: Blob
  listingBytes: number
}

/** `offset` counts from the end of the listings. */
export type Listing = [name: string, mode: Entry['mode'], offset: number, size: number][]

export type Snapshot = ReadonlyMap<number, Bucket>

export const BUCKETS = 32

/** Packages get buckets of their own, from `BUCKETS` up, so that an edit never rebuilds one of theirs. */
export function bucketOf(folder: string): number {
  let hash = 0
  for (let index = 0; index < folder.length; index++) hash = (hash * 31 + folder.charCodeAt(index)) % 65_521
  return (hash % BUCKETS) + (isInNodeModules(folder) ? BUCKETS : 0)
}
