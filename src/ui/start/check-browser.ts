/** Throws, in plain words, if Latch cannot work in this browser. */
export function checkBrowser(): void {
  if (!isSecureContext) throw new Error('It needs a secure address: open it over https, or on localhost.')
  const needs = {
    IndexedDB: 'indexedDB' in globalThis,
    'Web Locks': 'locks' in navigator,
    'Web Workers': 'Worker' in globalThis,
    'compression streams': 'DecompressionStream' in globalThis,
    popovers: 'showPopover' in HTMLElement.prototype,
    'iterator helpers': 'Iterator' in globalThis,
    'Promise.try': 'try' in Promise,
    'base64 for byte arrays': 'toBase64' in Uint8Array.prototype,
  }
  const missing = Object.entries(needs).flatMap(([name, isThere]) => (isThere ? [] : [name]))
  if (missing.length === 0) return
  const names = new Intl.ListFormat('en').format(missing)
  throw new Error(`This browser lacks ${names}. Update it, or use a current Chrome, Edge or Firefox.`)
}
