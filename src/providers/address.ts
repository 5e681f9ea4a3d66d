const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/
const PRIVATE = /^(10(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|\[f[cd].*|.+\.local|[^.[]+)$/

/** Where a URL leads, as far as its name tells. Browsers ask before a page reaches a more private network. */
export function networkOf(url: string): 'loopback' | 'local' | 'public' {
  const { hostname } = new URL(url)
  if (LOOPBACK.test(hostname)) return 'loopback'
  return PRIVATE.test(hostname) ? 'local' : 'public'
}
