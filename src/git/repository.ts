import { Buffer } from 'buffer'
import { getConfig, setConfig, type PromiseFsClient } from 'isomorphic-git'
import type { Draft } from '../fs/draft'
import { decodeText, encodeText } from '../fs/text'
import { fileSystemOf, GIT_ROOT } from './file-system'

// isomorphic-git expects Node's global.
Object.assign(globalThis, { Buffer })

const REMEMBERED_RESULTS = 50_000

/** Results that follow from content alone, so they stay true whatever happens to the repository. */
export class Memory {
  /** isomorphic-git's own: pack files and their indexes. */
  readonly packs = {}
  private readonly results = new Map<string, unknown>()

  async recall<Result>(key: string, compute: () => Promise<Result>): Promise<Result> {
    return this.results.has(key) ? (this.results.get(key) as Result) : this.keep(key, await compute())
  }

  keep<Result>(key: string, result: Result): Result {
    if (this.results.size >= REMEMBERED_RESULTS) this.results.clear()
    this.results.set(key, result)
    return result
  }
}

/** A repository for the length of one job. Whoever made the drafts decides whether its changes are kept. */
export interface Repository {
  files: Draft
  gitDir: Draft
  memory: Memory
  /** Set when secret files must be neither shown nor touched. */
  hides?: (path: string) => boolean
  /** From Settings. The repository's own `user.name` and `user.email` come first. */
  author?: { name: string; email: string }
  /** What every call to isomorphic-git needs. */
  iso: { fs: PromiseFsClient; gitdir: string; cache: object }
}

export function openRepository(
  { files, gitDir }: Pick<Repository, 'files' | 'gitDir'>,
  { memory = new Memory(), ...rest }: Partial<Pick<Repository, 'memory' | 'hides' | 'author'>> = {},
): Repository {
  return {
    files,
    gitDir,
    memory,
    ...rest,
    iso: { fs: fileSystemOf(gitDir), gitdir: GIT_ROOT, cache: memory.packs },
  }
}

export const visible = <Item extends { path: string }>(repo: Repository, items: readonly Item[]): Item[] =>
  items.filter(({ path }) => !repo.hides?.(path))

export async function readGitFile(repo: Repository, path: string): Promise<string | undefined> {
  const bytes = await repo.gitDir.read(path)
  return bytes && decodeText(bytes)
}

/** `undefined` removes a file. */
export async function writeGitFiles(
  repo: Repository,
  texts: Record<string, string | undefined>,
): Promise<void> {
  await repo.gitDir.apply(
    Object.entries(texts).map(([path, text]) => ({
      path,
      content: text === undefined ? null : encodeText(text),
    })),
  )
}

export function readConfig(repo: Repository, path: string): Promise<string | undefined> {
  return repo.memory.recall(`config ${repo.gitDir.tree.get('config')?.hash} ${path}`, async () => {
    const value: string | boolean | undefined = await getConfig({ ...repo.iso, path })
    return value?.toString()
  })
}

export async function writeConfig(repo: Repository, path: string, value: string | undefined): Promise<void> {
  if (/\p{Cc}/u.test(path + (value ?? ''))) throw new Error('A git setting cannot hold a line break.')
  await setConfig({ ...repo.iso, path, value })
}
