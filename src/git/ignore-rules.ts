import ignore, { type Ignore } from 'ignore'
import type { Draft } from '../fs/draft'
import { basename, isInGitDir, joinPath } from '../fs/path'
import { decodeText } from '../fs/text'
import type { Repository } from './repository'

/** The rules that hold inside one folder, the most specific first. */
export type IgnoreRules = readonly { folder: string; rules: Ignore }[]

async function parse(repo: Repository, volume: Draft, path: string): Promise<Ignore | undefined> {
  const hash = volume.tree.get(path)?.hash
  if (!hash) return undefined
  return repo.memory.recall(`ignore ${hash}`, async () =>
    ignore({ ignorecase: false, allowRelativePaths: true }).add(decodeText(await volume.blobs.get(hash))),
  )
}

export async function repositoryRules(repo: Repository): Promise<IgnoreRules> {
  const rules = await parse(repo, repo.gitDir, 'info/exclude')
  return rules ? [{ folder: '', rules }] : []
}

export async function rulesInside(
  repo: Repository,
  folder: string,
  outer: IgnoreRules,
): Promise<IgnoreRules> {
  const rules = await parse(repo, repo.files, joinPath(folder, '.gitignore'))
  return rules ? [{ folder, rules }, ...outer] : outer
}

/** For a path whose folder is not itself ignored. */
export function isIgnored(all: IgnoreRules, path: string, isFolder: boolean): boolean {
  if (basename(path) === 'node_modules' || isInGitDir(path)) return true
  for (const { folder, rules } of all) {
    const { ignored, unignored } = rules.test(
      path.slice(folder ? folder.length + 1 : 0) + (isFolder ? '/' : ''),
    )
    if (ignored || unignored) return ignored
  }
  return false
}

/** For any path, there or not. */
export async function isPathIgnored(repo: Repository, path: string, isFolder: boolean): Promise<boolean> {
  let rules = await repositoryRules(repo)
  let folder = ''
  for (const name of path.split('/')) {
    rules = await rulesInside(repo, folder, rules)
    folder = joinPath(folder, name)
    if (isIgnored(rules, folder, folder !== path || isFolder)) return true
  }
  return false
}
