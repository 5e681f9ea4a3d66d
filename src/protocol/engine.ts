/** Where the shell and the programs that it runs see the project's root. */
export const PROJECT_ROOT = '/project'

export interface Invocation {
  /** The program, then its arguments. The shell has already parsed and expanded them. */
  argv: string[]
  /** An absolute path. */
  cwd: string
  env: Record<string, string>
  stdin: string
}

export type OnOutput = (stream: 'stdout' | 'stderr', text: string) => void

/**
 * Runs one program to its end, and resolves with its exit code once what it wrote has been applied through
 * `access`, a grant's port that it then closes. An abort ends it at once, even if it spins.
 */
export type RunProgram = (
  invocation: Invocation,
  access: MessagePort,
  onOutput: OnOutput,
  signal: AbortSignal,
) => Promise<number>
