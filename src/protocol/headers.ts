// The `latch` command sends these headers. On any other host, the service worker adds them.

/** WebContainer needs an isolated page. `credentialless` lets it load what sends no CORP header. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'credentialless',
}

/** The headers for a file of the built app. */
export function headersFor(_pathname: string): Record<string, string> {
  return { ...ISOLATION_HEADERS, 'X-Content-Type-Options': 'nosniff' }
}
