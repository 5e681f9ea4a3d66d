import { hashBlob } from './entry'

/** Bytes by hash. What `get` returns may be a view of a larger buffer, and must not be changed. */
export interface Blobs {
  has(hash: string): boolean
  get(hash: string): Promise<Uint8Array>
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

  async put(bytes: Uint8Array): Promise<string> {
    const hash = await hashBlob(bytes)
    if (!this.has(hash)) this.added.set(hash, bytes)
    return hash
  }
}
