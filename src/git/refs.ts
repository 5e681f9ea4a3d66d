import { deleteRef, Errors, listRefs, resolveRef } from 'isomorphic-git'
import { formatSignature, readCommit, signature } from './objects'
import { readGitFile, writeGitFiles, type Repository } from './repository'
import { EMPTY_TREE } from './trees'

const NO_ID = '0'.repeat(40)

export interface Head {
  /** Undefined on a detached HEAD. */
  branch: string | undefined
  /** Undefined before the first commit. */
  id: string | undefined
  tree: string
}

/** The rules of git-check-ref-format(1). */
const isRefName = (name: string): boolean =>
  !/^$|^[-/]|^@$|(^|\/)\.|\.\.|\/\/|@\{|[\p{Cc} ~^:?*[\\]|\.lock(\/|$)|[./]$/u.test(name)

export function checkRefName(name: string, kind: string): void {
  if (!isRefName(name) || name === 'HEAD') throw new Error(`'${name}' is not a valid ${kind} name`)
}

export async function readRef(repo: Repository, ref: string): Promise<string | undefined> {
  if (!isRefName(ref)) return undefined
  try {
    return await resolveRef({ ...repo.iso, ref })
  } catch (error) {
    if (error instanceof Errors.NotFoundError) return undefined
    throw error
  }
}

export async function writeRef(repo: Repository, ref: string, id: string | undefined): Promise<void> {
  if (id) return writeGitFiles(repo, { [ref]: `${id}\n` })
  await deleteRef({ ...repo.iso, ref })
  await writeGitFiles(repo, { [`logs/${ref}`]: undefined })
}

/** The refs under a folder such as `refs/heads`, named from there on. */
export async function refsIn(repo: Repository, folder: string): Promise<{ name: string; id: string }[]> {
  const names = (await listRefs({ ...repo.iso, filepath: folder })).sort()
  const ids = await Promise.all(names.map((name) => readRef(repo, `${folder}/${name}`)))
  return names.flatMap((name, position) => (ids[position] ? [{ name, id: ids[position] }] : []))
}

export async function readHead(repo: Repository): Promise<Head> {
  const branch = /^ref: refs\/heads\/(.+)/.exec((await readGitFile(repo, 'HEAD')) ?? '')?.[1]
  const id = await readRef(repo, 'HEAD')
  return { branch, id, tree: id ? (await readCommit(repo, id)).tree : EMPTY_TREE }
}

/** Moves the current branch, or a detached HEAD. */
export async function advanceHead(repo: Repository, id: string, reason: string): Promise<void> {
  const head = await readHead(repo)
  await writeRef(repo, head.branch ? `refs/heads/${head.branch}` : 'HEAD', id)
  await appendReflog(repo, 'HEAD', head.id, id, reason)
}

export async function appendReflog(
  repo: Repository,
  ref: string,
  from: string | undefined,
  to: string,
  reason: string,
): Promise<void> {
  const line = `${from ?? NO_ID} ${to} ${formatSignature(await signature(repo))}\t${reason.replace(/\s+/g, ' ')}\n`
  await writeGitFiles(repo, { [`logs/${ref}`]: ((await readGitFile(repo, `logs/${ref}`)) ?? '') + line })
}

/** Newest first. */
export async function readReflog(
  repo: Repository,
  ref: string,
): Promise<{ id: string; reason: string; line: string }[]> {
  const lines = (await readGitFile(repo, `logs/${ref}`))?.match(/.+\n/g) ?? []
  return lines
    .reverse()
    .map((line) => ({ id: line.slice(41, 81), reason: line.split('\t')[1]?.trim() ?? '', line }))
}
