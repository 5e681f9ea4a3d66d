import { hashBlob } from './entry'

/** Bytes by hash. What `get` returns may be a view of a larger buffer, and must not be changed. */
export interface Blobs {
  has(hash: string): boolean
  get(hash: string): Promise<Uint8Array>
  sizeOf(hash: string): number | undefined
  /** Reads many without keeping them in memory. They come in any order, and each is gone when `use` returns. */
  lend(hashes: readonly string[], use: Borrower): Promise<void>
}

export type Borrower = (bytes: Uint8Array, hash: string) => void

/** Copies by hash. They are views of `whole`, which the caller owns. */
export async function copyBlobs(
  blobs: Blobs,
  hashes: readonly string[],
): Promise<{ copies: Map<string, Uint8Array>; whole: Uint8Array }> {
  const distinct = [...new Set(hashes)]
  const sizes = distinct.map((hash) => blobs.sizeOf(hash) ?? 0)
  const whole = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0))
  let end = 0
  const copies = new Map(distinct.map((hash, at) => [hash, whole.subarray(end, (end += sizes[at]!))]))
  await blobs.lend(distinct, (bytes, hash) => copies.get(hash)!.set(bytes))
  return { copies, whole }
}

/** New blobs, held in memory over the stored ones until they are committed or dropped. */
export class StagedBlobs implements Blobs {
  readonly added = new Map<string, Uint8Array>()
  private readonly stored: Blobs

  constructor(stored: Blobs) {
    this.stored = stored
  }

  has(hash: string): boolean {
    return this.added.has(hash) || this.stored.has(hash)
  }

  async get(hash: string): Promise<Uint8Array> {
    return this.added.get(hash) ?? this.stored.get(hash)
  }

  sizeOf(hash: string): number | undefined {
    return this.added.get(hash)?.length ?? this.stored.sizeOf(hash)
  }

  async lend(hashes: readonly string[], use: Borrower): Promise<void> {
    for (const hash of hashes) if (this.added.has(hash)) use(this.added.get(hash)!, hash)
    const rest = hashes.filter((hash) => !this.added.has(hash))
    await this.stored.lend(rest, use)
  }

  async put(bytes: Uint8Array): Promise<string> {
    const hash = await hashBlob(bytes)
    if (!this.has(hash)) this.added.set(hash, bytes)
    return hash
  }
}
