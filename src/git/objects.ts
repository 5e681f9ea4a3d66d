import { bytesToHex } from '@noble/hashes/utils.js'
import { unzlibSync } from 'fflate'
import { readCommit as parseCommit, readObject as readPacked, type CommitObject } from 'isomorphic-git'
import { decodeText, encodeText } from '../fs/text'
import { loosePath, toLoose, withHeader } from './file-system'
import { readConfig, type Repository } from './repository'

export interface GitObject {
  type: 'blob' | 'tree' | 'commit' | 'tag'
  body: Uint8Array
}

export type Signature = CommitObject['author']

export interface Commit extends CommitObject {
  id: string
}

export const shortId = (id: string): string => id.slice(0, 7)

/** The first paragraph, on one line. */
export const subjectOf = (message: string): string =>
  message
    .trim()
    .split(/\n\s*\n/)[0]!
    .replace(/\s*\n/g, ' ')

export async function readObject(repo: Repository, id: string): Promise<GitObject> {
  if (repo.gitDir.blobs.has(id)) return { type: 'blob', body: await repo.gitDir.blobs.get(id) }
  const loose = await repo.gitDir.read(loosePath(id))
  if (!loose) {
    const { type, object } = await readPacked({ ...repo.iso, oid: id, format: 'content' })
    return { type, body: object } as GitObject
  }
  const whole = unzlibSync(loose)
  const type = decodeText(whole.subarray(0, whole.indexOf(0x20))) as GitObject['type']
  return { type, body: whole.subarray(whole.indexOf(0) + 1) }
}

export const readBlob = async (repo: Repository, id: string): Promise<Uint8Array> =>
  (await readObject(repo, id)).body

export async function hashObject({ type, body }: GitObject): Promise<string> {
  return bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-1', withHeader(type, body))))
}

/** Collects objects, since adding many to `.git` at once costs little more than adding one. */
export class ObjectBatch {
  private readonly objects = new Map<string, GitObject>()

  async add(object: GitObject): Promise<string> {
    const id = await hashObject(object)
    this.objects.set(id, object)
    return id
  }

  async store({ gitDir }: Repository): Promise<void> {
    const fresh = [...this.objects].filter(([id]) => !gitDir.tree.get(loosePath(id)))
    await gitDir.apply(
      fresh.map(([id, { type, body }]) => ({
        path: loosePath(id),
        content: toLoose(withHeader(type, body)),
      })),
    )
  }
}

export async function writeObject(repo: Repository, object: GitObject): Promise<string> {
  const batch = new ObjectBatch()
  const id = await batch.add(object)
  await batch.store(repo)
  return id
}

export function readCommit(repo: Repository, id: string): Promise<Commit> {
  return repo.memory.recall(`commit ${id}`, async () => {
    const { oid, commit } = await parseCommit({ ...repo.iso, oid: id })
    return { ...commit, id: oid }
  })
}

/** As in `+0530`. The offset counts minutes behind UTC, like `Date`'s. */
export function formatZone(offset: number): string {
  const minutes = Math.abs(offset)
  return `${offset > 0 ? '-' : '+'}${String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, '0')}`
}

export const formatSignature = ({ name, email, timestamp, timezoneOffset }: Signature): string =>
  `${name} <${email}> ${timestamp} ${formatZone(timezoneOffset)}`

export function encodeCommit({ tree, parent, author, committer, message }: CommitObject): GitObject {
  const headers = [
    `tree ${tree}`,
    ...parent.map((id) => `parent ${id}`),
    `author ${formatSignature(author)}`,
    `committer ${formatSignature(committer)}`,
  ]
  return { type: 'commit', body: encodeText(`${headers.join('\n')}\n\n${message}`) }
}

/** The user, now. */
export async function signature(repo: Repository): Promise<Signature> {
  const field = async (key: 'name' | 'email') =>
    ((await readConfig(repo, `user.${key}`)) ?? repo.author?.[key])?.replace(/[<>\p{Cc}]/gu, '').trim()
  const now = new Date()
  return {
    name: (await field('name')) || 'Latch',
    email: (await field('email')) || 'latch@localhost',
    timestamp: Math.floor(now.getTime() / 1000),
    timezoneOffset: now.getTimezoneOffset(),
  }
}

export async function writeCommit(
  repo: Repository,
  commit: Pick<Commit, 'tree' | 'parent' | 'message'> & { author?: Signature },
): Promise<string> {
  const committer = await signature(repo)
  return writeObject(repo, encodeCommit({ ...commit, author: commit.author ?? committer, committer }))
}
