import type { Change } from '../fs/change'
import type { Entry } from '../fs/entry'
import type { Rights } from './files'
import type { CloneRequest } from './git'

export interface ProjectInfo {
  id: string
  name: string
  createdAt: number
  updatedAt: number
}

export type ProjectSource =
  | { kind: 'zip'; zip: Blob }
  | ({ kind: 'clone' } & CloneRequest)
  | {
      kind: 'files'
      /** Paths are relative to the project's root. */
      files: { path: string; content: Blob }[]
      emptyFolders?: string[]
      /** The folders that the picker did not enter. */
      leftOut?: LeftOut[]
      /** Where on disk they came from, to save them back to. */
      folder?: FileSystemDirectoryHandle
    }

export interface Template {
  id: string
  title: string
  description: string
  load(): Promise<ProjectSource>
}

export interface LeftOut {
  path: string
  reason: string
}

export interface ImportReport {
  project: ProjectInfo
  files: number
  leftOut: LeftOut[]
}

export interface Progress {
  label: string
  done: number
  /** Undefined while the size of the job is unknown. */
  total?: number
}

export const MAIN_COPY = 'main'

export interface GrantSpec {
  /** Chosen by the caller, to narrow or revoke the grant with. */
  id: string
  project: string
  /** The working copy. */
  copy: string
  rights: Rights
  /** Stamped on every change set, for the receipt and undo. The user's own grants have none. */
  turn?: string
  seesSecrets: boolean
}

/** What really changed, or the files that were in the way, in which case nothing did. */
export type ReplayResult = { changes: Change[] } | { conflicts: string[] }

/** Lines counted from 0, without `to`. */
interface LineRange {
  from: number
  to: number
}

/** A change to make again. With `lines`, only that part of it. */
export interface Step extends Change {
  lines?: { before: LineRange; after: LineRange }
}

/** For a file that cannot be merged: leave it, replace it, or write both versions between markers. */
export type Resolution = 'keep' | 'replace' | 'mark'

/** A plan's own working copy. */
export interface Branch {
  copy: string
  /** What it has changed since it was made, or last merged. */
  changes: Change[]
  /** Whether it has a merge that can be undone. */
  isMerged: boolean
}

/** A file that saving to the folder on disk has to deal with. */
export interface DiskItem {
  path: string
  /** The project's version. Undefined if it has deleted the file. */
  ours: Entry | undefined
  /** The hash of what is on disk, or `null` for nothing. */
  onDisk: string | null
  /**
   * `ready`: the folder still has what Latch last saw. `same`: it already has the project's version.
   * `changed`: it was changed outside as well. `foreign`: a file that Latch never imported is in the way.
   * `blocked`: it cannot be written, such as a symlink.
   */
  state: 'ready' | 'same' | 'changed' | 'foreign' | 'blocked'
}

/** `save` writes the project's version to the folder, and `take` the folder's to the project. */
export type DiskDecision = DiskItem & { action: 'save' | 'take' }

/** A project's folder on disk. The page must have got the user's permission to write to it. */
export interface DiskApi {
  link(project: string, folder: FileSystemDirectoryHandle): Promise<void>
  /** Every file that the project has changed since its import or its last save. */
  review(project: string): Promise<DiskItem[]>
  read(project: string, path: string): Promise<Uint8Array | undefined>
  /** Leaves alone each file that is no longer as it was reviewed, and returns these with the reason. */
  save(
    project: string,
    decisions: readonly DiskDecision[],
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<LeftOut[]>
}

export interface BackupSummary {
  createdAt: number
  /** Their names. */
  projects: string[]
}

/** One file with every project, and every setting that is not a secret. */
export interface BackupApi {
  write(onProgress: (progress: Progress) => void, signal: AbortSignal): Promise<Blob>
  describe(file: Blob): Promise<BackupSummary>
  /** Adds its projects beside those that are here. Returns the names of the device settings that it set. */
  restore(
    file: Blob,
    options: { withSettings: boolean },
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<string[]>
}

/** The workspace worker. Only the main thread holds this; every other thread gets a grant's port. */
export interface WorkspaceApi {
  create(
    name: string,
    source: ProjectSource,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<ImportReport>
  exportZip(project: string, options: { withGit: boolean }): Promise<Blob>
  /** A project is read-only until its tab holds the lock and says so here. */
  setWritable(project: string, writable: boolean): Promise<void>
  /** Frees a project's memory and revokes its grants. */
  close(project: string): Promise<void>

  grant(spec: GrantSpec): Promise<MessagePort>
  /** From now on a write must fit these rights as well. */
  narrow(grant: string, rights: Rights): void
  /** Resolves once no write under the grant can land any more. */
  revoke(grant: string): Promise<void>

  /** The net change that a turn stored. */
  receipt(project: string, turn: string): Promise<Change[]>
  /**
   * Makes changes, all or none, on files that may have moved on, merging around what was changed since.
   * Undo, redo, rewind and review are all this.
   */
  replay(
    project: string,
    copy: string,
    steps: readonly Step[],
    options: { overwrite: boolean },
  ): Promise<ReplayResult>

  branches: {
    list(project: string): Promise<Branch[]>
    /** Copies the main copy, at no cost, and returns the new copy's name. */
    create(project: string): Promise<string>
    /** The changes that would turn one working copy into another. */
    compare(project: string, from: string, to: string): Promise<Change[]>
    /** Replays a branch's changes on the main copy. The branch stays, with nothing left to merge. */
    merge(project: string, copy: string, resolutions: ReadonlyMap<string, Resolution>): Promise<ReplayResult>
    /** Takes its last merge out of the main copy again, as `replay` would, and leaves that to be merged. */
    undoMerge(project: string, copy: string, options: { overwrite: boolean }): Promise<ReplayResult>
    drop(project: string, copy: string): Promise<void>
  }

  disk: DiskApi
  backup: BackupApi

  /** Removes the versions of files that nothing needs. Skips a project that another tab holds. Returns bytes. */
  reclaim(project: string): Promise<number>
}
