import { isLocal } from '../protocol/network'

/** The address that a request for a page would go to. Throws if the agent may not make it. */
export function pageAddress(written: string, localOrigins: readonly string[]): URL {
  const url = URL.parse(written)
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error('That is not a web address. Give a whole URL that starts with https:// or http://.')
  }
  if (url.username || url.password) throw new Error('An address with a user name or password is refused.')
  if (isLocal(url) && !localOrigins.includes(url.origin)) {
    throw new Error(
      `${url.origin} is a local or private address, so it was refused. The user can add it in Settings, under Web.`,
    )
  }
  url.hash = ''
  return url
}
