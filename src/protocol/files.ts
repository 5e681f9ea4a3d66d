import type { Change, Write } from '../fs/change'
import type { Entry } from '../fs/entry'
import { Tree } from '../fs/tree'
import type { Rights } from '../modes/table'
import type { Git } from './git'
import type { HostAccess } from './git-settings'
import type { Remote } from './rpc'

export type { Rights }

/** What a port from the workspace offers. The workspace checks the port's grant on every call. */
export type Access = Remote<GrantApi>

export interface GrantApi {
  files: Files
  git: Git
  /**
   * The main thread lends the project git's settings until the signal aborts. A token is asked for when a
   * request is about to go to its host, and no call gives one back.
   */
  lendGitSettings(
    author: () => { name: string; email: string } | Promise<{ name: string; email: string }>,
    accessTo: (url: string) => HostAccess | Promise<HostAccess>,
    signal: AbortSignal,
  ): Promise<void>
  /** Another port under the same grant, for another thread. `narrow` can only take rights away. */
  share(narrow?: Rights): MessagePort
}

export interface Files {
  /** What changed since a version that an earlier call returned. `Mirror` makes this a tree. */
  sync(since?: string): TreeUpdate
  read(path: string): Promise<{ entry: Entry; bytes: Uint8Array } | undefined>
  /** Views of one buffer, which the caller owns. */
  blobs(hashes: readonly string[]): Promise<Uint8Array[]>
  /** All or nothing. Resolves, with what really changed, once that is stored. */
  apply(writes: readonly Write[]): Promise<Change[]>
  /** Calls back after each change set, to the files or to git, until the signal aborts. */
  watch(onChange: () => void, signal: AbortSignal): Promise<void>
}

/** The whole tree comes as a listing if the version asked for is unknown. */
export type TreeUpdate = { version: string } & (
  { changes: Pick<Change, 'path' | 'after'>[] } | { listing: string }
)

/** A thread's own copy of the tree. It can follow one grant after another, at the cost of the difference. */
export class Mirror {
  tree = Tree.empty
  private version: string | undefined
  private lastSync: Promise<unknown> = Promise.resolve()

  /** Another mirror that starts where this one is. */
  fork(): Mirror {
    const fork = new Mirror()
    fork.tree = this.tree
    fork.version = this.version
    return fork
  }

  sync(files: Pick<Remote<Files>, 'sync'>): Promise<Tree> {
    const synced = this.lastSync.then(async () => {
      const update = await files.sync(this.version)
      this.tree = 'listing' in update ? Tree.fromListing(update.listing) : this.tree.apply(update.changes)
      this.version = update.version
      return this.tree
    })
    this.lastSync = synced.catch(() => {})
    return synced
  }
}
