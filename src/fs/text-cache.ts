import type { Entry } from './entry'
import { isBinary, plainText } from './text'

/** Bytes asked for at a time, so that a large project is never in flight all at once. */
const BATCH_BYTES = 8 * 1024 * 1024

/** Files as `plainText` gives them, by hash, so that only what has changed is fetched and decoded again. */
export class TextCache {
  /** `null` marks a binary file. */
  private readonly texts = new Map<string, string | null>()

  /** Undefined for a binary file, and for one that has not been loaded. */
  get(hash: string): string | undefined {
    return this.texts.get(hash) ?? undefined
  }

  async load(
    entries: readonly Entry[],
    readBlobs: (hashes: string[]) => Promise<Uint8Array[]>,
  ): Promise<void> {
    let batch = new Set<string>()
    let bytes = 0
    const flush = async () => {
      const hashes = [...batch]
      const blobs = await readBlobs(hashes)
      blobs.forEach((blob, index) => this.texts.set(hashes[index]!, isBinary(blob) ? null : plainText(blob)))
      ;[batch, bytes] = [new Set(), 0]
    }
    for (const { hash, size } of entries) {
      if (this.texts.has(hash)) continue
      batch.add(hash)
      if ((bytes += size) >= BATCH_BYTES) await flush()
    }
    if (batch.size > 0) await flush()
  }

  /** Forgets old versions once they outnumber the current ones. */
  prune(current: readonly Entry[]): void {
    if (this.texts.size < 2 * current.length + 100) return
    const kept = new Set(current.map(({ hash }) => hash))
    for (const hash of this.texts.keys()) if (!kept.has(hash)) this.texts.delete(hash)
  }
}
