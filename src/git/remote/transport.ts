import { endpointOf, type HostAccess } from '../../protocol/git-settings'
import { remoteUrl } from '../../protocol/git-url'
import type { Progress } from '../../protocol/workspace'
import type { Repository } from '../repository'
import type { Connection } from './connection'
import type { NamedRemote } from './remotes'

export interface Network {
  accessTo(url: string): Promise<HostAccess>
  onProgress(progress: Progress): void
  signal: AbortSignal
}

/** What is not here yet, the whole history, a number of commits from each tip, or that many more. */
export type Depth = 'new' | 'all' | { total: number } | { more: number }

export interface FetchRequest {
  /** `HEAD` is the remote's default branch. Left out, all of them. */
  branch: string | undefined
  depth: Depth
  prunes?: boolean
  wantsTags?: boolean
}

interface PushRequest {
  ref: string
  id: string
  remoteRef: string
}

interface Pushed {
  /** Where the remote's ref was, if it existed. */
  old: string | undefined
  /** Where it is now. GitHub's API may give the same commit another id. */
  id: string
  messages: string[]
  isGitHub: boolean
}

export interface Transport {
  /** Adds objects and moves `refs/remotes`. Returns the remote's default branch, if it has any. */
  fetch(repo: Repository, request: FetchRequest): Promise<string | undefined>
  /** Never forces. */
  push(repo: Repository, request: PushRequest): Promise<Pushed>
}

export async function connect(
  remote: NamedRemote,
  { accessTo, onProgress, signal }: Network,
): Promise<Transport> {
  const url = remoteUrl(remote.url)
  const { route, token } = await accessTo(url.href)
  const endpoint = endpointOf(url, route)
  if (!/^https?:\/\//.test(endpoint) || !URL.canParse(endpoint)) {
    throw new Error(`The proxy for ${url.host} needs an address such as https://proxy.example.com.`)
  }
  if (token && ![url, new URL(endpoint)].every(isPrivateChannel)) {
    throw new Error(`The token for ${url.host} is never sent over plain HTTP. Use an https:// address.`)
  }
  if (token && !/^[!-~]+$/.test(token))
    throw new Error(`The token for ${url.host} holds a space or a character that no token has.`)
  const connection: Connection = {
    remote: remote.name,
    url,
    via: route.via,
    endpoint,
    token,
    onProgress,
    signal,
  }
  if (route.via === 'github') return (await import('./github')).gitHubTransport(connection)
  return (await import('./smart-http')).smartHttpTransport(connection)
}

const isPrivateChannel = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)

export function pullRequestPage(written: string, isGitHub: boolean, branch: string): string | undefined {
  const name = branch.split('/').map(encodeURIComponent).join('/')
  return isGitHub ? `${remoteUrl(written).href.replace(/\.git$/, '')}/compare/${name}?expand=1` : undefined
}
