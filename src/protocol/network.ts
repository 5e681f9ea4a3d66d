import ipaddr from 'ipaddr.js'

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|::1)$/

/** A name without a dot, or under a suffix that no public DNS answers for. */
const LOCAL_NAME =
  /^[^.]*$|\.(localhost|localdomain|local|internal|intranet|private|lan|home|corp|test|arpa)$/

const PUBLIC_IPV6 = ipaddr.parseCIDR('2000::/3')

/**
 * Where a URL leads, as far as the address as written tells. `URL` turns octal, hex and short forms into
 * the usual one. Browsers ask before a page reaches a more private network.
 */
export function networkOf(url: string | URL): 'loopback' | 'local' | 'public' {
  const host = new URL(url).hostname.replace(/^\[|\]$|\.+$/g, '')
  if (LOOPBACK.test(host)) return 'loopback'
  return (ipaddr.isValid(host) ? isPrivateAddress(host) : LOCAL_NAME.test(host)) ? 'local' : 'public'
}

export const isLocal = (url: string | URL): boolean => networkOf(url) !== 'public'

function isPrivateAddress(host: string): boolean {
  const address = ipaddr.parse(host)
  return address.range() !== 'unicast' || (address.kind() === 'ipv6' && !address.match(PUBLIC_IPV6))
}
