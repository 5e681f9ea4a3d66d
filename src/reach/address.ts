import ipaddr from 'ipaddr.js'

/** A name without a dot, or under a suffix that no public DNS answers for. */
const LOCAL_NAME =
  /^[^.]*$|\.(localhost|localdomain|local|internal|intranet|private|lan|home|corp|test|arpa)$/

const PUBLIC_IPV6 = ipaddr.parseCIDR('2000::/3')

/** Goes by the address as written. `URL` has already turned octal, hex and short forms into the usual one. */
export function isLocal({ hostname }: URL): boolean {
  const host = hostname.replace(/^\[|\]$|\.+$/g, '')
  if (!ipaddr.isValid(host)) return LOCAL_NAME.test(host)
  const address = ipaddr.parse(host)
  return address.range() !== 'unicast' || (address.kind() === 'ipv6' && !address.match(PUBLIC_IPV6))
}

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
