/** Why Latch cannot work in this browser, if it cannot. */
export function missingFeatures(): string | undefined {
  if (!isSecureContext) return 'Latch needs a secure address. Open it over https, or from localhost.'
  const needs = {
    IndexedDB: 'indexedDB' in globalThis,
    'Web Locks': 'locks' in navigator,
    'Web Workers': 'Worker' in globalThis,
    'compression streams': 'DecompressionStream' in globalThis,
    popovers: 'showPopover' in HTMLElement.prototype,
    'iterator helpers': 'Iterator' in globalThis,
  }
  const missing = Object.entries(needs).flatMap(([name, isThere]) => (isThere ? [] : [name]))
  if (missing.length === 0) return undefined
  const names = new Intl.ListFormat('en').format(missing)
  return `This browser lacks ${names}, which Latch needs. Update it, or use a current Chrome, Edge or Firefox.`
}
