import { StagedBlobs } from '../fs/blobs'
import type { Change } from '../fs/change'
import { Draft } from '../fs/draft'
import { checkProjectSize } from '../fs/limits'
import { release } from '../fs/release'
import { Tree } from '../fs/tree'
import type { ChangeSet, Database } from '../storage/database'
import { loadJournal, storeCommit, type Commit } from '../storage/journal'
import { PackedBlobs, storePack, toPacks, type Pack } from '../storage/packs'
import { advance, fromSnapshot, GIT_DIR, toSnapshot, type Volumes } from './volumes'

/** How many changes opening a project may have to replay, at the least. */
const CHANGES_BETWEEN_SNAPSHOTS = 500

/** Another thread or tab may still be reading a tree that has just been replaced. */
const READERS_GRACE_MS = 30_000

/** Drafts of a project's volumes that are committed together or not at all. */
export class Transaction {
  readonly blobs: StagedBlobs
  /** See `ChangeSet.copies`. */
  readonly copies: Record<string, string | null> = {}
  private readonly treeOf: (name: string) => Tree | undefined
  private readonly drafts = new Map<string, Draft>()

  constructor(treeOf: (name: string) => Tree | undefined, blobs: StagedBlobs) {
    this.treeOf = treeOf
    this.blobs = blobs
  }

  volume(name: string): Draft {
    const draft = this.drafts.get(name) ?? new Draft(this.treeOf(name) ?? Tree.empty, this.blobs)
    this.drafts.set(name, draft)
    return draft
  }

  /** Only the volumes that have changed. */
  changes(): ChangeSet['volumes'] {
    const all = Array.from(this.drafts, ([name, draft]): [string, Change[]] => [name, draft.changes()])
    return Object.fromEntries(all.filter(([, changes]) => changes.length > 0))
  }
}

interface CommitOptions {
  turn?: string
  /** The last word: it runs in the same tick as the write begins, and throws to prevent it. */
  check?: (volumes: ChangeSet['volumes']) => void
  creates?: Commit['creates']
}

/** What a job that has the project to itself may do to the way it is stored. */
export interface Housekeeping {
  /** Stores these blobs anew and removes these packs, both or neither. */
  repack(blobs: ReadonlyMap<string, Uint8Array>, dropped: string[]): Promise<void>
  /** Makes every change set so far unnecessary for opening the project. */
  snapshot(): Promise<void>
}

/** A stored project: its trees in memory, its bytes on need. */
export class Project {
  readonly db: Database
  readonly id: string
  readonly blobs: PackedBlobs
  /** Whether this tab holds the project's lock. */
  writable = false
  /** Settles when the write that is on its way to IndexedDB, if any, has landed or failed. */
  storing: Promise<unknown> = Promise.resolve()

  private readonly listeners = new Set<() => void>()
  /** When each version of a file was last replaced, oldest first. */
  private readonly replaced = new Map<string, number>()
  private volumes: Volumes = new Map()
  private head = 0
  private changesSinceSnapshot = 0
  private queue: Promise<unknown> = Promise.resolve()

  constructor(db: Database, id: string) {
    this.db = db
    this.id = id
    this.blobs = new PackedBlobs(db, id)
  }

  volumeNames(): string[] {
    return [...this.volumes.keys()]
  }

  tree(volume: string): Tree {
    return this.volumes.get(volume)?.tree ?? Tree.empty
  }

  /** The hashes of versions that were replaced so lately that someone may still ask for them. */
  justReplaced(): Iterable<string> {
    for (const [hash, at] of this.replaced) {
      if (Date.now() - at < READERS_GRACE_MS) break
      this.replaced.delete(hash)
    }
    return this.replaced.keys()
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** A transaction that is never committed. */
  scratch(): Transaction {
    const { volumes } = this
    return new Transaction((name) => volumes.get(name)?.tree, new StagedBlobs(this.blobs))
  }

  /** Runs after every earlier transaction, and resolves once its changes are stored. */
  transact<Result>(
    job: (transaction: Transaction) => Promise<Result>,
    options: CommitOptions = {},
  ): Promise<Result> {
    return this.inOrder(async () => {
      const transaction = this.scratch()
      const result = await job(transaction)
      await this.commit(transaction, options)
      return result
    })
  }

  /** For a project's first transaction: stores its blobs so far, and returns the bytes that it no longer holds. */
  async storeAhead({ added }: StagedBlobs): Promise<Uint8Array[]> {
    const stored = new Map(added)
    const packs = toPacks(stored)
    const storeEach = async () => {
      for (const pack of packs) {
        await storePack(this.db, this.id, pack).finally(() => release(pack.bytes))
        this.blobs.add(pack.index)
        for (const hash of pack.index.hashes) added.delete(hash)
      }
    }
    // One is put together while another is written.
    await Promise.all([storeEach(), storeEach(), storeEach()])
    return [...stored.values()]
  }

  /** Runs a job between transactions. */
  keepHouse<Result>(job: (housekeeping: Housekeeping) => Promise<Result>): Promise<Result> {
    const step = (packs: Pack[], dropped: string[], withSnapshot: boolean) =>
      this.store({ volumes: {} }, this.volumes, { packs, dropped, withSnapshot })
    return this.inOrder(() =>
      job({
        repack: (blobs, dropped) => step([...toPacks(blobs)], dropped, false),
        snapshot: async () => (this.changesSinceSnapshot > 0 ? step([], [], true) : undefined),
      }),
    )
  }

  /** Loads what is stored and not yet here: everything at first, then what other tabs write. */
  catchUp(): Promise<void> {
    return this.inOrder(async () => {
      const { snapshot, changeSets, isWhole, indexes } = await loadJournal(this.db, this.id, this.head)
      if (!snapshot && changeSets.length === 0) return
      // A blob that has gone must be forgotten, or a later write of the same bytes would not store them.
      const stored = new Set(indexes.map(({ pack }) => pack))
      const gone = isWhole
        ? this.blobs.indexes().flatMap(({ pack }) => (stored.has(pack) ? [] : pack))
        : changeSets.flatMap(({ packs }) => packs.dropped)
      for (const index of indexes) this.blobs.add(index)
      for (const pack of gone) this.blobs.drop(pack)

      if (snapshot) {
        this.volumes = fromSnapshot(snapshot)
        this.head = snapshot.number
        this.changesSinceSnapshot = 0
      }
      for (const changeSet of changeSets) {
        this.volumes = advance(this.volumes, changeSet)
        this.head = changeSet.number
        this.changesSinceSnapshot += weightOf(changeSet)
      }
      this.notify()
    })
  }

  private async commit(transaction: Transaction, { turn, check, creates }: CommitOptions): Promise<void> {
    const step = { turn, volumes: transaction.changes(), copies: transaction.copies }
    if (Object.keys({ ...step.volumes, ...step.copies }).length === 0) return
    check?.(step.volumes)
    const next = advance(this.volumes, step, (name) => transaction.volume(name).tree)
    for (const [name, { files, bytes }] of next)
      if (name in step.volumes && name !== GIT_DIR) checkProjectSize(files, bytes)

    // In proportion to the project, so that the cost of snapshots per change stays constant.
    const files = Math.max(0, ...Array.from(this.volumes.values(), (volume) => volume.files))
    const pending = this.changesSinceSnapshot + weightOf(step)
    const withSnapshot = creates !== undefined || pending > Math.max(CHANGES_BETWEEN_SNAPSHOTS, files / 10)
    await this.store(step, next, { packs: [...toPacks(transaction.blobs.added)], withSnapshot, creates })

    const now = Date.now()
    for (const { before } of Object.values(step.volumes).flat()) {
      if (!before) continue
      this.replaced.delete(before.hash)
      this.replaced.set(before.hash, now)
    }
  }

  private async store(
    step: Pick<ChangeSet, 'turn' | 'volumes' | 'copies'>,
    next: Volumes,
    how: Pick<Commit, 'packs' | 'creates'> & { dropped?: string[]; withSnapshot: boolean },
  ): Promise<void> {
    if (!this.writable)
      throw new Error('This project is open in another tab. Take it over to make changes here.')
    const { packs, creates, dropped = [], withSnapshot } = how
    const number = this.head + 1
    const added = packs.map(({ index }) => index.pack)
    const changeSet = { ...step, project: this.id, number, packs: { added, dropped } }
    const snapshot = withSnapshot ? toSnapshot(number, next) : undefined
    const stored = storeCommit(this.db, { changeSet, packs, snapshot, creates })
    this.storing = stored.catch(() => {})
    await stored

    for (const { index, bytes } of packs) this.blobs.add(index, bytes)
    for (const pack of dropped) this.blobs.drop(pack)
    this.volumes = next
    this.head = number
    this.changesSinceSnapshot = withSnapshot ? 0 : this.changesSinceSnapshot + weightOf(step)
    this.notify()
  }

  private notify(): void {
    for (const listener of this.listeners) listener()
  }

  private inOrder<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(job)
    this.queue = result.catch(() => {})
    return result
  }
}

/** What replaying a change set costs, in changes. */
const weightOf = ({ volumes }: Pick<ChangeSet, 'volumes'>): number =>
  Math.max(1, Object.values(volumes).flat().length)
