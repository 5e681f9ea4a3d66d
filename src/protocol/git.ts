export type FileState = 'added' | 'modified' | 'deleted'

export interface GitStatus {
  /** Undefined on a detached HEAD. */
  branch: string | undefined
  files: { path: string; staged?: FileState; unstaged?: FileState | 'untracked' | 'conflicted' }[]
}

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
}

/** The repository, as one grant sees it. */
export interface Git {
  status(): Promise<GitStatus>
  /** Runs a command line. A failure is an exit code, as it is in a shell. */
  command(command: GitCommand, signal: AbortSignal): Promise<GitOutput>
}
