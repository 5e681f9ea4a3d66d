import type { HostAccess } from './git-settings'
import type { Progress } from './workspace'

export type FileState = 'added' | 'modified' | 'deleted'

export interface ChangedFile {
  path: string
  state: FileState
}

export interface GitStatus {
  /** Undefined on a detached HEAD. */
  branch: string | undefined
  /** Undefined before the first commit. */
  head: string | undefined
  upstream: { name: string; ahead: number; behind: number } | undefined
  /** Waiting for conflicts to be resolved, or for its commit. */
  pending: { kind: 'merge' | 'cherry-pick' | 'revert'; message: string } | undefined
  staged: ChangedFile[]
  /** An untracked file counts as added. */
  unstaged: ChangedFile[]
  conflicted: ConflictedFile[]
}

export interface ConflictedFile {
  path: string
  /** The side that has no such file, where the other changed it. */
  deletedBy: 'ours' | 'theirs' | undefined
}

export interface GitRefs {
  branches: string[]
  /** As in `origin/main`. */
  remoteBranches: string[]
  remotes: { name: string; url: string }[]
  /** Newest first. */
  stashes: { id: string; message: string }[]
}

export interface Commit {
  id: string
  message: string
  author: { name: string; email: string; at: number }
  /** The branches and tags that point here. */
  refs: string[]
  /** Its parents have not been fetched. */
  isShallow: boolean
}

/** The working file against the index, the index against HEAD, or a commit against its first parent. */
export type Comparison = 'unstaged' | 'staged' | { commit: string }

export type FileVersions =
  /** `version` names both sides. */
  | { kind: 'text'; before: string; after: string; version: string }
  /** Binary, too large, a submodule, or a change that the lines do not show. */
  | { kind: 'note'; note: string }

/** Lines count from 0, and each range ends before `to`. */
export interface HunkRange {
  before: { from: number; to: number }
  after: { from: number; to: number }
}

export type HunkAction = 'stage' | 'unstage' | 'revert'

export interface GitCommand {
  /** What follows `git`. */
  args: readonly string[]
  /** A project path. */
  cwd?: string
  stdin?: string
  /** The `what` of each irreversible effect that the user has approved. A turn can run no others. */
  approved?: readonly string[]
}

export interface GitOutput {
  stdout: string
  stderr: string
  exitCode: number
  /** After a push to GitHub, the page that opens a pull request. */
  pullRequest?: string
}

export interface CloneRequest {
  url: string
  access: HostAccess
  /** Left out, the remote's default. */
  branch?: string
  history: 'latest' | 'all'
}

/** The repository, as one grant sees it. */
export interface Git {
  status(): Promise<GitStatus>
  refs(): Promise<GitRefs>
  log(limit: number): Promise<Commit[]>
  changesOf(commit: string): Promise<ChangedFile[]>
  versions(path: string, comparison: Comparison): Promise<FileVersions>
  /** Fails if either side is no longer the `version` that the range was worked out from. */
  applyHunk(action: HunkAction, path: string, version: string, range: HunkRange): Promise<void>
  /** Runs a command line. A failure is an exit code, as it is in a shell. */
  command(
    command: GitCommand,
    signal: AbortSignal,
    onProgress?: (progress: Progress) => void,
  ): Promise<GitOutput>
}
