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

/** The absolute path that `path` names from the folder `cwd`. */
export function resolvePath(cwd: string, path: string): string {
  const names: string[] = []
  for (const name of (path.startsWith('/') ? path : `${cwd}/${path}`).split('/')) {
    if (name === '..') names.pop()
    else if (name !== '' && name !== '.') names.push(name)
  }
  return `/${names.join('/')}`
}

/** The project path for an absolute one, or undefined outside the project. */
export const projectPathOf = (absolute: string): string | undefined =>
  `${absolute}/`.startsWith(`${PROJECT_ROOT}/`) ? absolute.slice(PROJECT_ROOT.length + 1) : undefined

/** A word as the shell must be given it, so that it stays one word and expands to nothing else. */
export const quoteWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
