import type { Route } from '../../protocol/git-settings'
import type { Progress } from '../../protocol/workspace'

/** One remote, and the way to it. */
export interface Connection {
  remote: string
  url: URL
  via: Route['via']
  /** The only place that requests with the token go to. */
  endpoint: string
  token: string | undefined
  onProgress(progress: Progress): void
  signal: AbortSignal
}

/** No cookies, no password prompt, and nothing from the cache. A browser drops the token at a redirect to another origin. */
export async function send(
  { via, url, signal }: Connection,
  address: string,
  init: RequestInit,
): Promise<Response> {
  try {
    return await fetch(address, {
      ...init,
      signal,
      credentials: 'omit',
      cache: 'no-store',
      referrerPolicy: 'no-referrer',
    })
  } catch (error) {
    signal.throwIfAborted()
    const advice =
      via === 'direct'
        ? `Either you are offline, or it does not accept requests from web pages (CORS), like GitLab and Bitbucket. Then name a proxy for ${url.host}.`
        : 'Check the address and your connection.'
    throw new Error(`Could not reach ${new URL(address).host}. ${advice}`, { cause: error })
  }
}

export const refusal = ({ url, token }: Connection): Error =>
  new Error(
    token
      ? `${url.host} refused the token. Check that it has not expired and that it covers this repository.`
      : `${url.host} asks for a token. Give it one when you clone, or in Settings, under Git.`,
  )

export const notFound = ({ url, token }: Connection): Error =>
  new Error(`There is no repository at ${url.href}.${token ? '' : ' If it is private, it needs a token.'}`)

export const notFastForward = (): Error =>
  new Error(
    'The push was rejected: the remote has commits that are not here (non-fast-forward). Pull, then push again.',
  )

/** A server's words may repeat what it was sent. */
export const withoutToken = ({ token }: Connection, text: string): string =>
  token ? text.replaceAll(token.split(':').at(-1) || token, '[token]') : text
