import { deleteRef, listRefs } from 'isomorphic-git'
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

/** isomorphic-git parses this file again for each ref, which takes seconds with thousands of tags. */
function packedRefs(repo: Repository): Promise<Map<string, string>> {
  return repo.memory.recall(`packed-refs ${repo.gitDir.tree.get('packed-refs')?.hash}`, async () => {
    const rows = ((await readGitFile(repo, 'packed-refs')) ?? '').matchAll(/^([0-9a-f]{40}) (\S+)/gm)
    return new Map(Array.from(rows, ([, id, ref]) => [ref!, id!]))
  })
}

/** By its full name, through as many symbolic refs as git follows. */
export async function readRef(repo: Repository, ref: string, hops = 5): Promise<string | undefined> {
  const text = (await readGitFile(repo, ref)) ?? (await packedRefs(repo)).get(ref) ?? ''
  const target = /^ref: (\S+)/.exec(text)?.[1]
  return target && hops > 0 ? readRef(repo, target, hops - 1) : /^[0-9a-f]{40}\b/.exec(text)?.[0]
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
