import type { Change } from '../fs/change'
import type { Rights } from './files'

export interface ProjectInfo {
  id: string
  name: string
  createdAt: number
  updatedAt: number
}

export type ProjectSource =
  | { kind: 'zip'; zip: Blob }
  /** Paths are relative to the project's root. `leftOut` names folders that the picker did not enter. */
  | { kind: 'files'; files: { path: string; content: Blob }[]; emptyFolders?: string[]; leftOut?: LeftOut[] }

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

export type UndoResult = { undone: Change[] } | { conflicts: string[] }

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
   * Takes a turn's changes back, merging around what was changed since. Where that is not possible it
   * changes nothing and names the files, unless told to overwrite them.
   */
  undo(project: string, turn: string, options: { overwrite: boolean }): Promise<UndoResult>
}
