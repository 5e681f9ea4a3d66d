// The `latch` command sends these headers. On any other host, the service worker adds them.

const SANDBOX_PAGE = 'sandbox.html'

/** Nothing else may go into a policy: `*` or `;` would widen it. */
export const PLAIN_ORIGIN = /^https?:\/\/[a-z\d]([a-z\d.-]*[a-z\d])?(:\d+)?$/

/** The address of a sandbox that may reach these origins. Its headers are made from it. */
export function sandboxUrl(hosts: readonly string[], base: string): URL {
  const url = new URL(SANDBOX_PAGE, base)
  for (const host of hosts) url.searchParams.append('host', host)
  return url
}

/** WebContainer needs an isolated page. `credentialless` lets it load what sends no CORP header. */
const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'credentialless',
}

/** Models, git remotes and MCP servers are wherever the user says, so connections are open. Frames are WebContainer's. */
export const APP_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "media-src 'self' blob:",
  'connect-src * blob: data:',
  "frame-src 'self' https://stackblitz.com https://*.webcontainer-api.io https://*.webcontainer.io",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ')

/** The page also states `APP_POLICY` itself, for its first load from a plain host. Only a header can add this. */
const APP_HEADER_POLICY = `${APP_POLICY}; frame-ancestors 'self'`

/** Gives the page an opaque origin. It closes its own network, before it runs anything. */
const SANDBOX_POLICY = 'sandbox allow-scripts allow-forms allow-modals allow-pointer-lock'

/** Closes what no content policy covers, in nested frames too: WebRTC, DNS prefetch and preconnect. */
function allowlistOf(hosts: string[]): string {
  const patterns = hosts.filter((host) => PLAIN_ORIGIN.test(host)).map((host) => `"${host}"`)
  return `(${['response-origin', ...patterns].join(' ')});webrtc=block;redirects=allow`
}

/** The headers for a file of the built app, by its path or its whole address. */
export function headersFor(address: string): Record<string, string> {
  const [path = '', query] = address.split('?')
  const isSandbox = path.endsWith(`/${SANDBOX_PAGE}`)
  return {
    ...ISOLATION_HEADERS,
    'X-Content-Type-Options': 'nosniff',
    'Content-Security-Policy': isSandbox ? SANDBOX_POLICY : APP_HEADER_POLICY,
    ...(isSandbox && { 'Connection-Allowlist': allowlistOf(new URLSearchParams(query).getAll('host')) }),
  }
}
