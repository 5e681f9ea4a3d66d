import type { Remote } from '../../../protocol/rpc'
import type { HostApi } from '../page-link'
import type { Log } from './console'

const WITH_SOURCE = [HTMLImageElement, HTMLScriptElement, HTMLMediaElement, HTMLSourceElement]

/**
 * Answers what a running page asks of its own site from the project's files, since the frame has no
 * network. Returns a function that says whether an answer is on its way.
 */
export function serveRequests(host: Remote<HostApi>, log: Log): () => boolean {
  let pending = 0

  function ownPath(written: unknown): string | undefined {
    const url = written === '' ? null : URL.parse(String(written), document.baseURI)
    return url?.origin === location.origin && url.protocol !== 'blob:' ? url.pathname : undefined
  }

  async function load(path: string, as: 'script' | 'data' = 'data'): Promise<Blob | undefined> {
    pending++
    const blob = await host.file(path, as).finally(() => pending--)
    if (!blob) log('warn', `404: the project has no file at ${path}`)
    return blob
  }

  const urls = new Map<string, Promise<string>>()
  function urlOf(path: string, as: 'script' | 'data' = 'data'): Promise<string> {
    const key = as + path
    // A URL that names nothing fails as a missing file would.
    if (!urls.has(key))
      urls.set(
        key,
        load(path, as).then((blob) => (blob ? URL.createObjectURL(blob) : 'blob:null/missing')),
      )
    return urls.get(key)!
  }

  const { fetch: realFetch } = window
  window.fetch = async (input, init) => {
    const path = ownPath(input instanceof Request ? input.url : input)
    if (!path) return realFetch(input, init)
    const { method } = new Request(input, init)
    if (method !== 'GET' && method !== 'HEAD') {
      log('warn', `${method} ${path} failed: the preview has no server.`)
      return new Response(null, { status: 405, statusText: 'Method Not Allowed' })
    }
    const blob = await load(path)
    return blob ? new Response(blob) : new Response('Not found', { status: 404, statusText: 'Not Found' })
  }

  const { open, send } = XMLHttpRequest.prototype
  const opened = new WeakMap<XMLHttpRequest, string | undefined>()
  Object.assign(XMLHttpRequest.prototype, {
    open(this: XMLHttpRequest, ...args: Parameters<typeof open>) {
      opened.set(this, args[0].toUpperCase() === 'GET' ? ownPath(args[1]) : undefined)
      open.apply(this, args)
    },
    send(this: XMLHttpRequest, body?: XMLHttpRequestBodyInit) {
      const path = opened.get(this)
      if (!path) return send.call(this, body)
      void urlOf(path).then((url) => {
        open.call(this, 'GET', url, true)
        send.call(this)
      })
    },
  })

  const { setAttribute } = Element.prototype
  const latest = new WeakMap<Element, unknown>()
  function point(element: Element, name: string, written: unknown): void {
    const path = ownPath(written)
    latest.set(element, written)
    if (!path) return setAttribute.call(element, name, written as string)
    void urlOf(path, element instanceof HTMLScriptElement ? 'script' : 'data').then((url) => {
      if (latest.get(element) === written) setAttribute.call(element, name, url)
    })
  }
  for (const { prototype } of WITH_SOURCE) {
    Object.defineProperty(prototype, 'src', {
      ...Object.getOwnPropertyDescriptor(prototype, 'src'),
      set(this: Element, value: unknown) {
        point(this, 'src', value)
      },
    })
    prototype.setAttribute = function (name, value) {
      if (name === 'src') point(this, name, value)
      else setAttribute.call(this, name, value)
    }
  }

  // What comes from markup, as with innerHTML or a cloned template, passes no setter.
  function repair(element: Element): void {
    const name = element instanceof HTMLLinkElement ? 'href' : 'src'
    const written = element.getAttribute(name)
    if (written && ownPath(written) && !(element instanceof HTMLIFrameElement)) point(element, name, written)
    const style = element.getAttribute('style') ?? ''
    for (const [, url = ''] of style.matchAll(/url\(["']?([^"')#][^"')]*)/g)) {
      const path = ownPath(url)
      if (!path) continue
      void urlOf(path).then((to) =>
        setAttribute.call(element, 'style', (element.getAttribute('style') ?? '').replace(url, to)),
      )
    }
  }
  new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      if (type === 'attributes') repair(target as Element)
      for (const node of addedNodes) {
        if (node instanceof Element)
          [node, ...node.querySelectorAll('[src], link, [style*="url("]')].forEach(repair)
      }
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ['style'] })

  addEventListener('securitypolicyviolation', ({ blockedURI }) => {
    const url = URL.parse(blockedURI)
    if (!url?.host || url.host === location.host) return
    log(
      'error',
      `A request to ${url.host} was blocked. The preview has no network until the host is allowed in Settings › Network.`,
    )
  })
  return () => pending > 0
}
