import type { Page } from '../../../protocol/preview'
import { link } from '../../../protocol/rpc'
import type { GuestApi, HostApi } from '../page-link'
import { captureConsole } from './console'
import { guardLoops } from './guard'
import { act } from './input'
import { keepNavigation } from './navigation'
import { guardRegExps } from './regexp-guard'
import { serveRequests } from './requests'
import { snapshot } from './snapshot'
import { shimStorage } from './storage'

// A page may replace these, as a library of fake timers does.
const { setTimeout: later } = window

const QUIET_MS = 60
const SETTLE_WITHIN_MS = 1500

let running: { flush(): void; back(): void; isBusy(): boolean }

const { api: host } = link<HostApi>(sandboxPort, {
  async load(page, address, stored, unattended) {
    const { html, names } = withUrls(page)
    // Inline, unlike at a new blob URL, the browser knows it from the last page and need not compile it again.
    const text = `${page.dependencies}\n//# sourceURL=node_modules`
    document.head.append(Object.assign(document.createElement('script'), { text }))
    // This drops every listener, so ours are added after it.
    document.open()
    const { log, flush } = captureConsole(host, names)
    const back = keepNavigation(host, address, log)
    const isBusy = serveRequests(host, log)
    running = { flush, back, isBusy }
    shimStorage(host, stored)
    guardRegExps()
    const restartClock = guardLoops()
    for (const [name, answer] of [
      ['alert', undefined],
      ['confirm', true],
      ['prompt', null],
    ] as const) {
      const show = window[name].bind(window)
      const dialog = (...args: string[]) => {
        if (unattended) log('log', `${name}(${JSON.stringify(args[0])}) was answered with ${answer}.`)
        const result = unattended ? answer : show(...args)
        if (!unattended) restartClock()
        return result
      }
      Object.assign(window, { [name]: dialog })
    }
    // A page that focuses a field as it loads would take the keyboard from the editor on every save.
    const { focus } = HTMLElement.prototype
    HTMLElement.prototype.focus = function (options) {
      if (document.hasFocus()) focus.call(this, options)
    }

    const loaded = new Promise((done) => addEventListener('DOMContentLoaded', done))
    document.write(html)
    document.close()
    await loaded
  },
  async settle() {
    let hasChanged = true
    const observer = new MutationObserver(() => (hasChanged = true))
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true })
    for (let waited = 0; (hasChanged || running.isBusy()) && waited < SETTLE_WITHIN_MS; waited += QUIET_MS) {
      hasChanged = false
      await new Promise((done) => later(done, QUIET_MS))
    }
    observer.disconnect()
    running.flush()
  },
  ping() {},
  back: () => running.back(),
  act,
  snapshot,
} satisfies GuestApi)

/** Only this frame can make a URL that it may load. `names` says what each one stands for. */
function withUrls({ html, resources }: Page): { html: string; names: Map<string, string> } {
  const urls = new Map<string, string>()
  const names = new Map<string, string>()
  const fill = (text: string) => text.replace(/blob:latch\/\w+;/g, (id) => urls.get(id) ?? id)
  for (const { id, name, type, content } of resources) {
    const url = URL.createObjectURL(
      new Blob([typeof content === 'string' ? fill(content) : content], { type }),
    )
    urls.set(id, url)
    names.set(url, name)
  }
  return { html: fill(html), names }
}
