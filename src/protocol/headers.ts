// The `latch` command sends these headers. On any other host, the service worker adds them.

export const SANDBOX_PAGE = 'sandbox.html'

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
const APP_HEADER_POLICY = `${APP_POLICY}; frame-ancestors 'none'`

/** Gives the page an opaque origin. It closes its own network, before it runs anything. */
const SANDBOX_POLICY = 'sandbox allow-scripts allow-forms allow-modals allow-pointer-lock'

/** The headers for a file of the built app. */
export function headersFor(pathname: string): Record<string, string> {
  return {
    ...ISOLATION_HEADERS,
    'X-Content-Type-Options': 'nosniff',
    'Content-Security-Policy': pathname.endsWith(`/${SANDBOX_PAGE}`) ? SANDBOX_POLICY : APP_HEADER_POLICY,
  }
}
