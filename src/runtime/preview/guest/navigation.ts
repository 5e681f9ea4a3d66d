import type { Remote } from '../../../protocol/rpc'
import type { HostApi } from '../page-link'
import type { Log } from './console'

const addressOf = ({ pathname, search, hash }: URL | Location): string => pathname + search + hash

/**
 * Gives the page its address, and hands links and forms to the host. Its history is kept here, since a
 * frame's real entries would join those of Latch's own tab. Returns a function that goes back.
 */
export function keepNavigation(host: Remote<HostApi>, address: string, log: Log): () => void {
  const replaceState = history.replaceState.bind(history)
  const here = () => ({ state: history.state as unknown, url: location.href })
  replaceState(null, '', address)
  const visited = [here()]
  let index = 0

  function remember(): void {
    visited[index] = here()
    void host.moved(addressOf(location))
  }
  function advance(): void {
    visited.length = ++index
    remember()
  }
  history.replaceState = (...args) => (replaceState(...args), remember())
  history.pushState = (...args) => (replaceState(...args), advance())
  history.go = (steps = 0) => {
    const [from, to] = [new URL(location.href), visited[index + steps]]
    if (steps === 0) return void host.navigate(addressOf(location))
    if (!to) return void (steps < 0 && host.back())
    index += steps
    replaceState(to.state, '', to.url)
    remember()
    dispatchEvent(new PopStateEvent('popstate', { state: to.state }))
    if (from.hash !== location.hash)
      dispatchEvent(new HashChangeEvent('hashchange', { oldURL: from.href, newURL: to.url }))
  }
  history.back = () => history.go(-1)
  history.forward = () => history.go(1)
  addEventListener('hashchange', () => visited[index]!.url !== location.href && advance())

  function follow(url: URL, isLink: boolean): void {
    const isSamePage = url.pathname === location.pathname && url.search === location.search
    if (url.origin !== location.origin)
      log('warn', `The preview does not follow links out, such as ${url.href}`)
    else if (isLink && isSamePage && url.href.includes('#')) location.replace(url)
    else void host.navigate(addressOf(url))
  }

  // On the window, these run after a router's own listeners.
  addEventListener('click', (event) => {
    const link = event.composedPath().find((it) => it instanceof HTMLAnchorElement)
    if (event.defaultPrevented || !link?.href || link.protocol === 'javascript:') return
    event.preventDefault()
    follow(new URL(link.href), true)
  })
  addEventListener('submit', (event) => {
    const form = event.target as HTMLFormElement
    const attribute = (name: string) =>
      event.submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? ''
    const method = attribute('method').toLowerCase()
    if (event.defaultPrevented || method === 'dialog') return
    event.preventDefault()
    const url = new URL(attribute('action'), document.baseURI)
    if (method === 'post')
      return log('warn', `A form was posted to ${url.pathname}, but the preview has no server.`)
    const fields = [...new FormData(form, event.submitter)]
    url.search = String(
      new URLSearchParams(fields.map(([name, it]) => [name, typeof it === 'string' ? it : it.name])),
    )
    follow(url, false)
  })
  return history.back
}
