export type FileState = 'added' | 'modified' | 'deleted'

export interface GitStatus {
  /** Undefined on a detached HEAD. */
  branch: string | undefined
  files: { path: string; staged?: FileState; unstaged?: FileState | 'untracked' | 'conflicted' }[]
}

export interface Commit {
  id: string
  message: string
  author: { name: string; email: string; at: number }
}

/** The repository, as one grant sees it. */
export interface Git {
  status(): Promise<GitStatus>
  /** A unified diff of the working files against HEAD, untracked files included. */
  diff(options?: { path?: string }): Promise<string>
  log(options?: { limit?: number; path?: string }): Promise<Commit[]>
}
