import { StagedBlobs } from '../fs/blobs'
import type { Change } from '../fs/change'
import { Draft } from '../fs/draft'
import { checkProjectSize } from '../fs/limits'
import { Tree } from '../fs/tree'
import type { ChangeSet, Database, Snapshot } from '../storage/database'
import { loadJournal, storeCommit, type Commit } from '../storage/journal'
import { PackedBlobs, toPacks } from '../storage/packs'

/** The volume that holds the files of `.git`. Every other volume is a working copy. */
export const GIT_DIR = '.git'

/** How many changes opening a project may have to replay, at the least. */
const CHANGES_BETWEEN_SNAPSHOTS = 500

/** Drafts of a project's volumes that are committed together or not at all. */
export class Transaction {
  readonly blobs: StagedBlobs
  private readonly trees: ReadonlyMap<string, Tree>
  private readonly drafts = new Map<string, Draft>()

  constructor(trees: ReadonlyMap<string, Tree>, blobs: StagedBlobs) {
    this.trees = trees
    this.blobs = blobs
  }

  volume(name: string): Draft {
    const draft = this.drafts.get(name) ?? new Draft(this.trees.get(name) ?? Tree.empty, this.blobs)
    this.drafts.set(name, draft)
    return draft
  }

  /** Only the volumes that have changed. */
  changes(): ChangeSet['volumes'] {
    const all = Array.from(this.drafts, ([name, draft]): [string, Change[]] => [name, draft.changes()])
    return Object.fromEntries(all.filter(([, changes]) => changes.length > 0))
  }
}

export interface CommitOptions {
  turn?: string
  /** The last word: it runs in the same tick as the write begins, and throws to prevent it. */
  check?: (volumes: ChangeSet['volumes']) => void
  creates?: Commit['creates']
}

/** A stored project: its trees in memory, its bytes on need. */
export class Project {
  readonly id: string
  readonly blobs: PackedBlobs
  /** Whether this tab holds the project's lock. */
  writable = false
  /** Settles when the write that is on its way to IndexedDB, if any, has landed or failed. */
  storing: Promise<unknown> = Promise.resolve()

  private readonly db: Database
  private readonly listeners = new Set<() => void>()
  private trees: ReadonlyMap<string, Tree> = new Map()
  private sizes: ReadonlyMap<string, Size> = new Map()
  private head = 0
  private changesSinceSnapshot = 0
  private queue: Promise<unknown> = Promise.resolve()

  constructor(db: Database, id: string) {
    this.db = db
    this.id = id
    this.blobs = new PackedBlobs(db, id)
  }

  tree(volume: string): Tree {
    return this.trees.get(volume) ?? Tree.empty
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** A transaction that is never committed. */
  scratch(): Transaction {
    return new Transaction(this.trees, new StagedBlobs(this.blobs))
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

  /** Loads what is stored and not yet here: everything at first, then what other tabs write. */
  catchUp(): Promise<void> {
    return this.inOrder(async () => {
      const { snapshot, changeSets } = await loadJournal(this.db, this.id, this.head)
      if (!snapshot && changeSets.length === 0) return
      await this.blobs.loadIndexes()
      if (snapshot) this.restore(snapshot)
      for (const { number, volumes } of changeSets) {
        const trees = Object.entries(volumes).map(
          ([name, changes]) => [name, this.tree(name).apply(changes)] as const,
        )
        this.advance(number, new Map(trees), this.sizesAfter(volumes))
        this.changesSinceSnapshot += countChanges(volumes)
      }
      this.notify()
    })
  }

  private async commit(transaction: Transaction, { turn, check, creates }: CommitOptions): Promise<void> {
    const volumes = transaction.changes()
    if (Object.keys(volumes).length === 0) return
    check?.(volumes)
    if (!this.writable)
      throw new Error('This project is open in another tab. Take it over to make changes here.')
    const sizes = this.sizesAfter(volumes)
    for (const [name, { files, bytes }] of sizes) if (name !== GIT_DIR) checkProjectSize(files, bytes)

    const number = this.head + 1
    const trees = new Map(Object.keys(volumes).map((name) => [name, transaction.volume(name).tree]))
    const pending = this.changesSinceSnapshot + countChanges(volumes)
    // In proportion to the project, so that the cost of snapshots per change stays constant.
    const files = [...this.sizes.values()].reduce((sum, size) => sum + size.files, 0)
    const isDue = pending > Math.max(CHANGES_BETWEEN_SNAPSHOTS, files / 10)
    const snapshot = isDue ? snapshotOf(number, new Map([...this.trees, ...trees])) : undefined
    const packs = toPacks(transaction.blobs.added)

    const changeSet = { project: this.id, number, turn, volumes }
    const stored = storeCommit(this.db, { changeSet, packs, snapshot, creates })
    this.storing = stored.catch(() => {})
    await stored
    for (const pack of packs) this.blobs.add(pack)
    this.advance(number, trees, sizes)
    this.changesSinceSnapshot = isDue ? 0 : pending
    this.notify()
  }

  private restore({ number, volumes }: Snapshot): void {
    this.trees = new Map()
    this.sizes = new Map()
    this.changesSinceSnapshot = 0
    for (const [name, entries] of Object.entries(volumes)) {
      const changes = entries.map(([path, after]) => ({ path, before: undefined, after }))
      this.advance(number, new Map([[name, Tree.empty.apply(changes)]]), this.sizesAfter({ [name]: changes }))
    }
  }

  private advance(head: number, trees: ReadonlyMap<string, Tree>, sizes: ReadonlyMap<string, Size>): void {
    this.head = head
    this.trees = new Map([...this.trees, ...trees])
    this.sizes = new Map([...this.sizes, ...sizes])
  }

  private sizesAfter(volumes: ChangeSet['volumes']): Map<string, Size> {
    return new Map(
      Object.entries(volumes).map(([name, changes]) => [name, grow(this.sizes.get(name), changes)]),
    )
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

interface Size {
  files: number
  bytes: number
}

function grow(size: Size | undefined, changes: readonly Change[]): Size {
  const grown = { files: 0, bytes: 0, ...size }
  for (const { before, after } of changes) {
    grown.files += Number(Boolean(after?.hash)) - Number(Boolean(before?.hash))
    grown.bytes += (after?.size ?? 0) - (before?.size ?? 0)
  }
  return grown
}

const countChanges = (volumes: ChangeSet['volumes']): number =>
  Object.values(volumes).reduce((sum, changes) => sum + changes.length, 0)

const snapshotOf = (number: number, trees: ReadonlyMap<string, Tree>): Snapshot => ({
  number,
  volumes: Object.fromEntries(Array.from(trees, ([name, tree]) => [name, tree.entries()])),
})
