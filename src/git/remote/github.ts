import { Buffer } from 'buffer'
import { encodeText, isBinary } from '../../fs/text'
import { formatDate } from '../format/commit'
import {
  DEEPEN,
  findRevision,
  isAncestor,
  parentsFirst,
  parentTree,
  shallowCommits,
  walkHistory,
} from '../history'
import { readBlob, shortId, writeObject, type Commit, type Signature } from '../objects'
import { refsIn } from '../refs'
import type { Repository } from '../repository'
import { diffTrees, OCTAL_MODES, type ItemChange } from '../trees'
import { notFastForward, type Connection } from './connection'
import { commitSchema, encodePath, gitHubApi, refSchema, shaSchema, type GitHubApi } from './github-api'
import { rebuildCommit } from './github-commit'
import { fetchFromGitHub } from './github-fetch'
import type { Transport } from './transport'

/** Text up to this size goes inside its tree's request, since GitHub allows about 80 writes a minute. */
const INLINE_BYTES = 256 * 1024

/** GitHub does not let web pages speak git's protocol, but it does let them use its REST API. */
export function gitHubTransport(connection: Connection): Transport {
  const api = gitHubApi(connection)
  return {
    fetch: (repo, request) => fetchFromGitHub(repo, connection, api, request),

    async push(repo, { id, remoteRef }) {
      if (!remoteRef.startsWith('refs/heads/'))
        throw new Error("Only branches are pushed through GitHub's API. For a tag, use a proxy.")
      const branch = remoteRef.slice('refs/heads/'.length)
      const old = await api.tipOf(branch)
      if (old && !((await findRevision(repo, old)) && (await isAncestor(repo, old, id))))
        throw notFastForward()

      const fetched = (await refsIn(repo, `refs/remotes/${connection.remote}`)).map((ref) => ref.id)
      const commits: Commit[] = []
      for await (const commit of walkHistory(repo, {
        include: [id],
        exclude: old ? [old, ...fetched] : fetched,
      }))
        commits.push(commit)
      const shallow = await shallowCommits(repo)
      if (commits.some((commit) => shallow.has(commit.id)))
        throw new Error(`The remote lacks commits that are not here either (${DEEPEN}).`)

      const stored = new Map<string, string>()
      for (const commit of parentsFirst(commits)) {
        connection.onProgress({ label: 'Pushing commits', done: stored.size, total: commits.length })
        stored.set(
          commit.id,
          await createCommit(
            repo,
            api,
            commit,
            commit.parent.map((parent) => stored.get(parent) ?? parent),
          ),
        )
      }
      const sha = stored.get(id) ?? id
      if (!old) await api.call('/git/refs', refSchema, { ref: remoteRef, sha })
      else if (old !== sha)
        await api.call(`/git/refs/heads/${encodePath(branch)}`, refSchema, { sha, force: false }, 'PATCH')
      return { old, id: sha, messages: [], isGitHub: true }
    },
  }
}

async function createCommit(
  repo: Repository,
  api: GitHubApi,
  commit: Commit,
  parents: string[],
): Promise<string> {
  const base = await parentTree(repo, commit)
  const tree: object[] = []
  for (const change of await diffTrees(repo, base, commit.tree)) tree.push(await treeEntry(repo, api, change))
  if (tree.length > 0) {
    const { sha } = await api.call('/git/trees', shaSchema, { tree, base_tree: parents[0] && base })
    if (sha !== commit.tree)
      throw new Error(
        `GitHub did not store the files of ${shortId(commit.id)} exactly, so the branch was not moved.`,
      )
  }
  const person = (who: Signature) => ({
    name: who.name,
    email: who.email,
    date: formatDate(who, 'iso-strict'),
  })
  const created = await api.call('/git/commits', commitSchema, {
    tree: commit.tree,
    parents,
    message: commit.message,
    author: person(commit.author),
    committer: person(commit.committer),
  })
  return created.sha === commit.id ? commit.id : writeObject(repo, await rebuildCommit(created))
}

async function treeEntry(
  repo: Repository,
  api: GitHubApi,
  { path, before, after }: ItemChange,
): Promise<object> {
  const { mode } = (after ?? before)!
  const entry = { path, mode: OCTAL_MODES[mode], type: mode === 'submodule' ? 'commit' : 'blob' }
  if (!after || mode === 'submodule' || after.id === before?.id) return { ...entry, sha: after?.id ?? null }
  const bytes = Buffer.from(await readBlob(repo, after.id))
  const content =
    bytes.length > 0 && bytes.length <= INLINE_BYTES && !isBinary(bytes) ? bytes.toString() : undefined
  if (content && bytes.equals(Buffer.from(encodeText(content)))) return { ...entry, content }
  return {
    ...entry,
    ...(await api.call('/git/blobs', shaSchema, { content: bytes.toString('base64'), encoding: 'base64' })),
  }
}
