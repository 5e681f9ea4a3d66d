import { Buffer } from 'buffer'
import * as z from 'zod/mini'
import { hashBlob } from '../../fs/entry'
import { checkProjectSize } from '../../fs/limits'
import { basename, dirname, joinPath } from '../../fs/path'
import { GITHUB_RAW_FILES } from '../../protocol/git-settings'
import { asLines } from '../format/paths'
import { shallowCommits } from '../history'
import { ObjectBatch, readCommit, readObject, writeObject, type Commit } from '../objects'
import { refsIn, writeRef } from '../refs'
import { writeGitFiles, type Repository } from '../repository'
import { encodeTree, modeOf, type Item } from '../trees'
import { send, type Connection } from './connection'
import { commitSchema, encodePath, treeSchema, type GitHubApi } from './github-api'
import { rebuildCommit } from './github-commit'
import type { Depth, FetchRequest } from './transport'

const AT_ONCE = 8

const repositorySchema = z.object({ default_branch: z.string(), private: z.boolean() })

/** Each commit costs requests, so without a branch's name it updates only those that were fetched before. */
export async function fetchFromGitHub(
  repo: Repository,
  connection: Connection,
  api: GitHubApi,
  { branch, depth, prunes }: FetchRequest,
): Promise<string | undefined> {
  const about = await api.call('', repositorySchema)
  const folder = `refs/remotes/${connection.remote}`
  const known = (await refsIn(repo, folder)).map(({ name }) => name).filter((name) => name !== 'HEAD')
  const names =
    branch && branch !== 'HEAD' ? [branch] : [...new Set([about.default_branch, ...(branch ? [] : known)])]

  const tips: string[] = []
  for (const name of names) {
    const tip = await api.tipOf(name)
    if (!tip && name === branch) throw new Error(`${connection.url.host} has no branch named ${name}.`)
    if (tip || prunes) await writeRef(repo, `${folder}/${name}`, tip)
    if (tip) tips.push(tip)
  }
  if (tips.length === 0) return undefined
  if (names.includes(about.default_branch))
    await writeGitFiles(repo, { [`${folder}/HEAD`]: `ref: ${folder}/${about.default_branch}\n` })

  const commits = await fetchCommits(repo, connection, api, tips, depth)
  const blobs = new Map<string, string>()
  // Oldest first: each later commit then needs only the folders that it changed.
  for (const commit of commits.reverse()) {
    const isFirst = commit === commits[0] && !(commit.parent[0] && (await has(repo, commit.parent[0])))
    for (const [id, path] of await fetchTree(repo, api, commit.tree, isFirst))
      blobs.set(id, `${commit.id}/${path}`)
  }
  const isPublic = !about.private && connection.url.host === 'github.com'
  await fetchBlobs(repo, connection, api, blobs, isPublic)
  return about.default_branch
}

const has = (repo: Repository, id: string): Promise<boolean> =>
  readObject(repo, id).then(Boolean, () => false)

async function fetchCommits(
  repo: Repository,
  { onProgress }: Connection,
  api: GitHubApi,
  tips: readonly string[],
  depth: Depth,
): Promise<Commit[]> {
  const edge = await Promise.all([...(await shallowCommits(repo))].map((id) => readCommit(repo, id)))
  // A shallow clone stays shallow, even when a new commit merges a branch that began long ago.
  const horizon =
    depth === 'new' && edge[0] ? Math.min(...edge.map(({ committer }) => committer.timestamp)) : -Infinity
  const below = edge.flatMap(({ parent }) => parent)
  const deepens = depth === 'all' || (typeof depth === 'object' && 'more' in depth)
  const queue = [
    ...tips.map((id) => ({
      id,
      left: typeof depth === 'object' && 'total' in depth ? depth.total : Infinity,
    })),
    ...(deepens ? below : []).map((id) => ({
      id,
      left: typeof depth === 'object' && 'more' in depth ? depth.more : Infinity,
    })),
  ]

  const fetched: Commit[] = []
  const seen = new Set<string>()
  for (const { id, left } of queue) {
    if (seen.has(id) || left === 0) continue
    seen.add(id)
    const isNew = !(await has(repo, id))
    if (isNew) {
      onProgress({ label: 'Fetching commits', done: fetched.length })
      await writeObject(
        repo,
        await rebuildCommit({ ...(await api.call(`/git/commits/${id}`, commitSchema)), sha: id }),
      )
    }
    const commit = await readCommit(repo, id)
    if (isNew) fetched.push(commit)
    const goesOn = isNew
      ? commit.committer.timestamp >= horizon
      : typeof depth === 'object' && 'total' in depth
    if (goesOn) queue.push(...commit.parent.map((parent) => ({ id: parent, left: left - 1 })))
  }

  const shallow: string[] = []
  for (const { id, parent } of [...edge, ...fetched]) {
    if ((await Promise.all(parent.map((each) => has(repo, each)))).includes(false)) shallow.push(id)
  }
  await writeGitFiles(repo, { shallow: asLines(shallow) || undefined })
  return fetched
}

/** Stores a tree and those below it, and returns the path of each blob that they name. */
async function fetchTree(
  repo: Repository,
  api: GitHubApi,
  root: string,
  isWhole: boolean,
): Promise<Map<string, string>> {
  const blobs = new Map<string, string>()
  const listings = new Map<string, Map<string, Item>>()
  async function list(id: string, folder: string, query = ''): Promise<void> {
    const { tree, truncated } = await api.call(`/git/trees/${id}${query}`, treeSchema)
    if (truncated) return
    checkProjectSize(tree.filter(({ mode }) => mode !== '040000').length, 0)
    for (const { path, mode, sha } of tree) {
      const parent = query ? dirname(path) : folder
      if (!listings.has(parent)) listings.set(parent, new Map())
      listings.get(parent)!.set(basename(path), { mode: modeOf(parseInt(mode, 8)), id: sha })
    }
  }

  const batch = new ObjectBatch()
  async function visit(id: string, folder: string): Promise<void> {
    if (await has(repo, id)) return
    if (isWhole && folder === '') await list(id, folder, '?recursive=1')
    if (!listings.has(folder)) await list(id, folder)
    const listing = listings.get(folder) ?? new Map<string, Item>()
    if ((await batch.add({ type: 'tree', body: encodeTree(listing) })) !== id) {
      throw new Error(
        `GitHub's API does not list the folder "${folder}" exactly. Use a proxy for this repository.`,
      )
    }
    for (const [name, item] of listing) {
      if (item.mode === 'folder') await visit(item.id, joinPath(folder, name))
      else if (item.mode !== 'submodule') blobs.set(item.id, joinPath(folder, name))
    }
  }
  await visit(root, '')
  await batch.store(repo)
  return blobs
}

async function fetchBlobs(
  repo: Repository,
  connection: Connection,
  api: GitHubApi,
  places: ReadonlyMap<string, string>,
  isPublic: boolean,
): Promise<void> {
  /** Without the token, and outside the API's rate limit. */
  async function fromRawHost(id: string, place: string): Promise<Uint8Array | undefined> {
    const response = await send(connection, `${GITHUB_RAW_FILES}/${api.slug}/${encodePath(place)}`, {})
    const bytes = new Uint8Array(await response.arrayBuffer())
    return (await hashBlob(bytes)) === id ? bytes : undefined
  }
  const fromApi = async (id: string) =>
    Buffer.from((await api.call(`/git/blobs/${id}`, z.object({ content: z.string() }))).content, 'base64')

  const waiting = [...places]
  let size = 0
  async function work(): Promise<void> {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [id, place] = next
      if (await has(repo, id)) continue
      connection.onProgress({
        label: 'Fetching files',
        done: places.size - waiting.length,
        total: places.size,
      })
      const bytes = (isPublic ? await fromRawHost(id, place) : undefined) ?? (await fromApi(id))
      checkProjectSize(0, (size += bytes.length))
      if ((await repo.gitDir.blobs.put(bytes)) !== id)
        throw new Error(`GitHub sent the wrong content for ${place.slice(41)}.`)
    }
  }
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, work))
  } finally {
    waiting.length = 0
  }
}
