import type { FileSystemAPI, WebContainer } from '@webcontainer/api'
import type { Change, Write } from '../../fs/change'
import type { Entry } from '../../fs/entry'
import { basename, dirname } from '../../fs/path'
import { decodeText, messageOf } from '../../fs/text'
import { Tree } from '../../fs/tree'
import { Mirror, type Access } from '../../protocol/files'
import { isMirrored, OWN_PREFIX, Survey } from './survey'

/** How long changes in the container gather before they are stored. */
const GATHER_MS = 50
const MARKER = { waitMs: 200, tries: 10 }
const FILES_AT_ONCE = 100

/** Whose grant the container's changes are stored under. */
export interface Writer {
  files: Access['files']
  /** Told of each change that was not stored, and that has been taken back in the container. */
  onRefused(message: string): void
}

/**
 * Keeps the container's files and a working copy the same. `agreed` is what both last held, so a change
 * that comes back from either side compares equal to it and goes no further.
 */
export class ContainerMirror {
  private agreed = Tree.empty
  private readonly stored = new Mirror()
  private readonly touched = new Set<string>()
  private readonly markers = new Map<string, () => void>()
  private queue: Promise<unknown> = Promise.resolve()
  private isSyncDue = false
  private started: Promise<void> | undefined
  private readonly signal: AbortSignal
  private readonly container: WebContainer
  private readonly fs: FileSystemAPI
  private owner: Access['files']
  private readonly writer: () => Writer

  /** `owner` is the user's grant, which sees every file. The signal ends the mirroring. */
  constructor(container: WebContainer, owner: Access['files'], writer: () => Writer, signal: AbortSignal) {
    this.signal = signal
    this.container = container
    this.fs = container.fs
    this.owner = owner
    this.writer = writer
  }

  /** Copies the files in, once, and from then on follows both sides. */
  start(): Promise<void> {
    return (this.started ??= this.copyAndWatch().catch((error: unknown) => {
      this.started = undefined
      throw error
    }))
  }

  /** Stores what is still the last owner's, then calls `next` in turn and mirrors these files instead. */
  async follow(owner: Access['files'], next: () => void): Promise<void> {
    const change = () => {
      this.owner = owner
      next()
    }
    if (!this.started) return change()
    await this.settle(change)
    this.watchOwner()
  }

  /** Resolves once all that either side has written so far is on the other, then calls `next` in turn. */
  settle(next?: () => void): Promise<void> {
    return this.enqueue(async () => {
      try {
        await this.drainWatcher()
        await this.sync()
      } finally {
        next?.()
      }
    })
  }

  private async copyAndWatch(): Promise<void> {
    await this.enqueue(() => this.push())
    const watcher = this.fs.watch('.', { recursive: true }, (_, name) => {
      const path = (typeof name === 'string' ? name : decodeText(name)).replace(/^\.\//, '')
      this.markers.get(path)?.()
      if (!isMirrored(path)) return
      this.touched.add(path)
      this.syncSoon()
    })
    this.watchOwner()
    this.signal.addEventListener('abort', () => watcher.close())
  }

  private watchOwner(): void {
    this.owner.watch(() => this.syncSoon(), this.signal).catch(() => {})
  }

  private syncSoon(): void {
    if (this.isSyncDue) return
    this.isSyncDue = true
    setTimeout(() => {
      this.isSyncDue = false
      // What fails here is still marked, and is tried again, and reported, by the next `settle`.
      this.enqueue(() => this.sync()).catch(() => {})
    }, GATHER_MS)
  }

  private enqueue(job: () => Promise<void>): Promise<void> {
    const done = this.queue.then(() => (this.signal.throwIfAborted(), job()))
    this.queue = done.catch(() => {})
    return done
  }

  private async sync(): Promise<void> {
    const paths = [...this.touched]
    this.touched.clear()
    try {
      if (paths.length > 0) await this.pull(paths)
    } catch (error) {
      for (const path of paths) this.touched.add(path)
      throw error
    }
    await this.push()
  }

  /** The watcher starts late and reports late. Once it reports a file of ours, it has reported all before it. */
  private async drainWatcher(): Promise<void> {
    const marker = `${OWN_PREFIX}${crypto.randomUUID()}`
    let seen = false
    for (let tries = 0; !seen && tries < MARKER.tries; tries++) {
      const report = Promise.withResolvers<boolean>()
      this.markers.set(marker, () => report.resolve(true))
      await this.fs.writeFile(marker, String(tries))
      setTimeout(report.resolve, MARKER.waitMs, false)
      seen = await report.promise
    }
    this.markers.delete(marker)
    await this.fs.rm(marker, { force: true })
    if (!seen) this.touched.add('')
  }

  private async push(): Promise<void> {
    const tree = await this.stored.sync(this.owner)
    const changes = this.agreed.diff(tree).filter(({ path }) => isMirrored(path))
    for (const path of removedRoots(changes, this.agreed, tree)) {
      await this.fs.rm(path, { recursive: true, force: true })
    }
    const present = changes.flatMap(({ path, after }) => (after ? [{ path, entry: after }] : []))
    const folders = new Set(
      present.map(({ path, entry }) => (entry.mode === 'folder' ? path : dirname(path))),
    )
    for (const folder of folders) if (folder) await this.fs.mkdir(folder, { recursive: true })

    const files = present.filter(({ entry }) => entry.mode !== 'folder')
    while (files.length > 0) {
      const batch = files.splice(0, FILES_AT_ONCE)
      const blobs = await this.owner.blobs(batch.map(({ entry }) => entry.hash))
      await Promise.all(batch.map(({ path, entry }, index) => this.put(path, entry, blobs[index]!)))
    }
    this.agreed = tree
  }

  private put(path: string, { mode }: Entry, bytes: Uint8Array): Promise<void> {
    if (mode !== 'symlink') return this.fs.writeFile(path, bytes)
    const link = { [basename(path)]: { file: { symlink: decodeText(bytes) } } }
    return this.container.mount(link, { mountPoint: dirname(path) || undefined })
  }

  private async pull(paths: string[]): Promise<void> {
    // A running program can remove a file between its listing and its reading.
    const survey = () => new Survey(this.fs, this.agreed).changesAt(paths)
    const found = await survey().catch(survey).catch(survey)
    if (found.length === 0) return
    const { files, onRefused } = this.writer()
    const tree = await this.stored.sync(this.owner)
    const writes = found
      .filter(({ path, after }) => tree.get(path)?.hash !== after?.hash)
      .map(({ path, before, after, bytes }): Write => ({
        path,
        content: bytes ?? after ?? null,
        expect: before?.hash ?? null,
      }))
    // One refusal must not cost the other files. The next push restores those that were refused.
    await files.apply(writes).catch(async () => {
      for (const write of writes) await files.apply([write]).catch((error) => onRefused(messageOf(error)))
    })
    this.agreed = this.agreed.apply(found)
  }
}

/** What to remove before writing: each path that is gone or is another kind of thing, at its highest folder. */
function removedRoots(changes: Change[], from: Tree, to: Tree): Set<string> {
  const kindOf = (entry?: Entry) => (entry?.mode === 'executable' ? 'file' : entry?.mode)
  const isReplaced = (path: string) => kindOf(from.stat(path)) !== kindOf(to.stat(path))
  const roots = new Set<string>()
  for (const { path, before } of changes) {
    if (!before || !(isReplaced(path) || before.mode === 'symlink')) continue
    let root = path
    while (isReplaced(dirname(root))) root = dirname(root)
    roots.add(root)
  }
  return roots
}
