import { StagedBlobs, type Blobs } from '../fs/blobs'
import type { Change } from '../fs/change'
import type { Draft } from '../fs/draft'
import { isInGitDir, isInNodeModules } from '../fs/path'
import { isSecretPath } from '../fs/secrets'
import { plural } from '../fs/text'
import type { Tree } from '../fs/tree'
import type { Rights } from '../protocol/files'
import type { GrantSpec } from '../protocol/workspace'
import type { ChangeSet } from '../storage/database'
import { Transaction, type Project } from './project'
import { GIT_DIR } from './volumes'

/** What a job under a grant works on. Secret files are in `files`: see `Grant.hides`. */
export interface WorkingCopy {
  files: Draft
  gitDir: Draft
}

/** Assess's throw-away copy. */
interface Scratch {
  tree: Tree
  blobs: StagedBlobs
  listeners: Set<() => void>
  queue: Promise<unknown>
}

/**
 * The third wall. Every change that a client makes passes `check`, which looks at the change itself
 * and never at who asked for it or why.
 */
export class Grant {
  readonly project: Project
  readonly spec: GrantSpec
  private readonly parent: Grant | undefined
  private readonly rights: Rights[]
  private readonly scratch: Scratch | undefined
  /** The files as they were when the grant was made: "existing source" means these. */
  private readonly existing: Tree
  /** Those of them that a change has set out to delete. It may have been refused, or made good since. */
  private readonly deleted = new Set<string>()
  private readonly revocation = new AbortController()

  constructor(project: Project, spec: GrantSpec, parent?: Grant) {
    this.project = project
    this.spec = spec
    this.parent = parent
    this.rights = [spec.rights]
    this.existing = parent?.existing ?? project.tree(spec.copy)
    this.scratch = parent ? parent.scratch : spec.rights.access === 'scratch' ? this.newScratch() : undefined
  }

  /** Aborts when the grant is revoked. */
  get signal(): AbortSignal {
    return this.parent?.signal ?? this.revocation.signal
  }

  get blobs(): Blobs {
    return this.scratch?.blobs ?? this.project.blobs
  }

  /** All of the working copy, secret files included. */
  get tree(): Tree {
    return this.scratch?.tree ?? this.project.tree(this.spec.copy)
  }

  /** The trees whose blobs a turn may read for as long as it lasts. */
  heldTrees(): Tree[] {
    return this.spec.turn || this.scratch ? [this.existing, this.tree] : []
  }

  hides(path: string): boolean {
    return !this.spec.seesSecrets && isSecretPath(path)
  }

  narrow(rights: Rights): void {
    this.rights.push(rights)
  }

  /** A grant that can do no more than this one can at any later time. */
  child(rights: Rights): Grant {
    return new Grant(this.project, { ...this.spec, rights }, this)
  }

  async revoke(): Promise<void> {
    this.revocation.abort()
    await this.project.storing
  }

  onChange(listener: () => void): () => void {
    const { scratch } = this
    if (!scratch) return this.project.onChange(listener)
    scratch.listeners.add(listener)
    return () => scratch.listeners.delete(listener)
  }

  /** For reading: whatever is written to it is dropped. */
  look(): WorkingCopy {
    return this.workingCopy(this.throwAway())
  }

  /** Throws what `change` would if it wrote to the repository: call it before a request that has effects. */
  checkGitWrite(): void {
    this.check({ [GIT_DIR]: [] })
  }

  /** Runs a job and keeps what it changed, if the grant allows all of it. */
  change<Result>(job: (copy: WorkingCopy) => Promise<Result>): Promise<Result> {
    const { scratch, project, spec } = this
    if (!scratch) {
      const check = (volumes: ChangeSet['volumes']) => this.check(volumes)
      return project.transact((transaction) => job(this.workingCopy(transaction)), { turn: spec.turn, check })
    }
    const result = scratch.queue.then(async () => {
      const transaction = this.throwAway()
      const value = await job(this.workingCopy(transaction))
      this.check(transaction.changes())
      scratch.tree = transaction.volume(spec.copy).tree
      for (const [hash, bytes] of transaction.blobs.added) scratch.blobs.added.set(hash, bytes)
      for (const listener of scratch.listeners) listener()
      return value
    })
    scratch.queue = result.catch(() => {})
    return result
  }

  private check(volumes: ChangeSet['volumes']): void {
    if (Object.keys(volumes).length === 0) return
    if (this.signal.aborted) throw new Error('The turn has ended, so nothing was written.')
    this.parent?.check(volumes)
    const changes = volumes[this.spec.copy] ?? []
    for (const rights of this.rights) this.checkRights(rights, changes, GIT_DIR in volumes)
    for (const { path, before } of changes) {
      if (isInGitDir(path) && (this.spec.turn || isInGitDir(path.split('/')[0]!))) {
        throw new Error(`${path} is inside .git, which only git commands may touch.`)
      }
      if (before && this.hides(path)) {
        throw new Error(`${path} is a secret file. The user can let the agent use secret files in Settings.`)
      }
    }
  }

  private checkRights(rights: Rights, changes: readonly Change[], changesGit: boolean): void {
    const mayWrite = rights.access === 'write' || (rights.access === 'scratch' && this.scratch)
    if (!mayWrite) throw new Error('This mode is read-only, so nothing was written.')
    const changeOnly = rights.access === 'write' ? rights.changeOnly : undefined
    if (changesGit && (changeOnly || this.scratch)) throw new Error('This mode cannot change the repository.')
    if (this.scratch) return
    if (rights.access === 'write' && rights.maxDeletions !== undefined)
      this.checkDeletions(changes, rights.maxDeletions)
    if (!changeOnly) return
    const source = changes.find(({ path }) => this.existing.get(path)?.hash && !changeOnly.test(path))
    if (source)
      throw new Error(`This mode leaves existing source as it is, so ${source.path} was not changed.`)
  }

  /** Over the grant's whole life, since a command stores its changes in batches. A move deletes nothing. */
  private checkDeletions(changes: readonly Change[], most: number): void {
    const arrived = new Set(changes.map(({ after }) => after?.hash))
    const going = changes
      .filter(({ before, after }) => before?.hash && !after?.hash && !arrived.has(before.hash))
      .map(({ path }) => path)
      .filter((path) => this.existing.get(path)?.hash && !isInNodeModules(path))
    if (going.length === 0) return
    const count = going.length + [...this.deleted].filter((path) => !this.tree.get(path)?.hash).length
    if (count > most) {
      throw new Error(
        `This turn would then have deleted ${plural(count, 'file')}, and the user allows at most ${most}. Nothing was written.`,
      )
    }
    for (const path of going) this.deleted.add(path)
  }

  private workingCopy(transaction: Transaction): WorkingCopy {
    return { files: transaction.volume(this.spec.copy), gitDir: transaction.volume(GIT_DIR) }
  }

  private throwAway(): Transaction {
    const trees = new Map([
      [this.spec.copy, this.tree],
      [GIT_DIR, this.project.tree(GIT_DIR)],
    ])
    return new Transaction((name) => trees.get(name), new StagedBlobs(this.blobs))
  }

  private newScratch(): Scratch {
    const blobs = new StagedBlobs(this.project.blobs)
    return { tree: this.existing, blobs, listeners: new Set(), queue: Promise.resolve() }
  }
}
