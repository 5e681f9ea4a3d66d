import { Errors, fetch, push, type HttpClient } from 'isomorphic-git'
import { concatBytes } from '../../fs/entry'
import { formatBytes, LIMITS } from '../../fs/limits'
import { messageOf } from '../../fs/text'
import { shallowCommits } from '../history'
import { readRef } from '../refs'
import type { Repository } from '../repository'
import { notFastForward, notFound, refusal, send, withoutToken, type Connection } from './connection'
import type { Depth, Transport } from './transport'

/** What git itself sends for `--unshallow`. */
const INFINITE_DEPTH = 2 ** 31 - 1

export function smartHttpTransport(connection: Connection): Transport {
  const { remote, url, token, onProgress } = connection
  // The proxy is applied here, so that a repository's own `http.corsProxy` cannot send the token elsewhere.
  const shared = (repo: Repository) => ({
    ...repo.iso,
    http: httpClient(connection),
    remote,
    url: url.href,
    corsProxy: '',
    onAuth,
  })

  /** Called only once the server has asked, so a public repository's proxy never sees the token. */
  function onAuth() {
    if (!token) throw refusal(connection)
    const [, username = 'x-access-token', password] = /^(?:([^:]*):)?(.*)$/.exec(token)!
    return { username, password }
  }

  return {
    async fetch(repo, { branch, depth, prunes, wantsTags }) {
      const isWhole = depth === 'all' || (depth === 'new' && (await shallowCommits(repo)).size === 0)
      const tracking = `refs/remotes/${remote}/${branch}`
      const fetched = await fetch({
        ...shared(repo),
        ...depthOptions(depth),
        // With one branch, `ref` is all that the server is told we have.
        ref: branch && (await readRef(repo, tracking)) ? tracking : 'HEAD',
        remoteRef: branch && branch !== 'HEAD' ? `refs/heads/${branch}` : 'HEAD',
        singleBranch: branch !== undefined,
        tags: branch === undefined && (isWhole || wantsTags),
        prune: prunes && branch === undefined,
        onProgress: ({ phase, loaded, total }) => onProgress({ label: phase, done: loaded, total }),
      }).catch((error: unknown) => {
        if (error instanceof Errors.NotFoundError && error.data.what === 'HEAD')
          throw new Error(
            `The default branch of ${url.href} does not exist. Set it, on the server, to one that does.`,
          )
        if (error instanceof Errors.NotFoundError && branch)
          throw new Error(`${url.host} has no branch named ${branch}.`)
        throw explain(connection, error)
      })
      return fetched.defaultBranch?.replace('refs/heads/', '')
    },

    async push(repo, { ref, id, remoteRef }) {
      const messages: string[] = []
      let old: string | undefined
      onProgress({ label: 'Pushing', done: 0 })
      await push({
        ...shared(repo),
        ref,
        remoteRef,
        onPrePush({ remoteRef: { oid } }) {
          old = /^0+$/.test(oid) ? undefined : oid
          return old !== id
        },
        onMessage: (message) => void messages.push(withoutToken(connection, message.trimEnd())),
      }).catch((error: unknown) => {
        if (old !== id) throw explain(connection, error, messages)
      })
      return { old, id, messages, isGitHub: url.host === 'github.com' }
    },
  }
}

function depthOptions(depth: Depth): { depth?: number; relative?: boolean } {
  if (typeof depth === 'string') return depth === 'all' ? { depth: INFINITE_DEPTH } : {}
  return 'total' in depth ? { depth: depth.total } : { depth: depth.more, relative: true }
}

function explain(connection: Connection, error: unknown, messages: readonly string[] = []): Error {
  connection.signal.throwIfAborted()
  if (error instanceof Errors.PushRejectedError) {
    return error.data.reason === 'tag-exists'
      ? new Error('The remote has that tag already.')
      : notFastForward()
  }
  if (error instanceof Errors.SmartHttpError)
    return new Error(`${connection.url.href} does not answer like a git repository.`)
  if (error instanceof Errors.HttpError) {
    const { statusCode } = error.data
    if (statusCode === 401 || statusCode === 403) return refusal(connection)
    return statusCode === 404
      ? notFound(connection)
      : new Error(`${connection.url.host} answered with HTTP ${statusCode}.`)
  }
  return new Error([withoutToken(connection, messageOf(error)), ...messages].join('\n'))
}

function httpClient(connection: Connection): HttpClient {
  const { via, endpoint } = connection
  return {
    async request({ url, method = 'GET', headers, body }) {
      const parts: Uint8Array[] = []
      for await (const part of body ?? []) parts.push(part)
      const address = via === 'proxy' ? `${endpoint}/${url.replace(/^https?:\/\//, '')}` : url
      const response = await send(connection, address, { method, headers, body: body && concatBytes(parts) })
      const received = await receive(connection, response)
      return {
        url,
        method,
        statusCode: response.status,
        statusMessage: response.statusText,
        headers: Object.fromEntries(response.headers),
        body: (async function* () {
          yield* received
        })(),
      }
    },
  }
}

/** Read to its end here, where a broken download or a cancellation is an error and never a short pack. */
async function receive({ onProgress, url }: Connection, response: Response): Promise<Uint8Array[]> {
  const parts: Uint8Array[] = []
  const reader = response.body?.getReader()
  let size = 0
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    parts.push(part.value)
    size += part.value.length
    if (size > LIMITS.fileBytes) {
      await reader?.cancel()
      throw new Error(
        `${url.host} is sending more than ${formatBytes(LIMITS.fileBytes)}, the most that one fetch may bring. Ask for less history or one branch, or clone it with native git and use Open folder, which takes up to ${formatBytes(LIMITS.projectBytes)}.`,
      )
    }
    onProgress({ label: `Downloading (${formatBytes(size)})`, done: 0 })
  }
  return parts
}
