import type { StagedBlobs } from './blobs'
import type { Change, Write } from './change'
import { sameEntry, type Entry } from './entry'
import { checkFileSize } from './limits'
import type { Tree } from './tree'

/** A tree being changed in memory. Nothing reaches storage unless its owner commits it. */
export class Draft {
  readonly base: Tree
  readonly blobs: StagedBlobs
  tree: Tree

  constructor(base: Tree, blobs: StagedBlobs) {
    this.base = base
    this.tree = base
    this.blobs = blobs
  }

  async read(path: string): Promise<Uint8Array | undefined> {
    const entry = this.tree.get(path)
    return entry && entry.mode !== 'folder' ? this.blobs.get(entry.hash) : undefined
  }

  /** All or nothing. Of two writes to one path, the later wins. */
  async apply(writes: readonly Write[]): Promise<Change[]> {
    const hashes = await Promise.all(writes.map((write) => this.store(write)))
    const changes = new Map<string, Change>()
    writes.forEach((write, index) => {
      const before = this.tree.get(write.path)
      checkExpectation(write, before)
      changes.set(write.path, { path: write.path, before, after: entryAfter(write, before, hashes[index]!) })
    })
    const real = [...changes.values()].filter(({ before, after }) => !sameEntry(before, after))
    this.tree = this.tree.apply(real)
    return real
  }

  changes(): Change[] {
    return this.base.diff(this.tree)
  }

  private async store({ path, content }: Write): Promise<string> {
    if (content instanceof Uint8Array) {
      checkFileSize(path, content.length)
      return this.blobs.put(content)
    }
    if (content && content.mode !== 'folder' && !this.blobs.has(content.hash)) {
      throw new Error(`The content meant for ${path} is no longer stored.`)
    }
    return content?.hash ?? ''
  }
}

function checkExpectation({ path, expect }: Write, current: Entry | undefined): void {
  if (expect === undefined || expect === (current?.hash ?? null)) return
  const what =
    expect === null ? 'already exists' : current ? 'has changed meanwhile' : 'was deleted meanwhile'
  throw new Error(`${path} ${what}, so nothing was written. Read it again and retry.`)
}

function entryAfter({ content, mode }: Write, before: Entry | undefined, hash: string): Entry | undefined {
  if (!(content instanceof Uint8Array)) return content ?? undefined
  return { mode: mode ?? (before?.mode === 'executable' ? 'executable' : 'file'), hash, size: content.length }
}
