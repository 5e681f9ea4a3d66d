import { unsupported } from '../errors'
import type { Loader } from '../modules/loader'

type Members = Record<string, unknown>
type Constructor = new (...args: unknown[]) => Members

const PAGE_URL = 'http://localhost:3000/'

/** These stay as the engine has them, so that timers, fake timers and `fetch` work as in any other test. */
const KEPT =
  /^(_|constructor$|(set|clear)(Timeout|Interval|Immediate)$|(queueMicrotask|console|performance|crypto|atob|btoa|structuredClone|fetch|Request|Response|Headers|URL|URLSearchParams|Text(En|De)coder|Abort(Signal|Controller)|process|Buffer|global|globalThis|eval)$)/
const SELF = ['window', 'self', 'top', 'parent']

/** Gives a test file the globals of a page, from the project's own jsdom or happy-dom. */
export async function enterEnvironment(name: string, loader: Loader, root: string): Promise<void> {
  if (name === 'node') return
  if (name !== 'jsdom' && name !== 'happy-dom') throw unsupported(`run tests in the ${name} environment`)
  const { JSDOM, GlobalWindow } = (await loader.importActual(name, `${root}/`)) as Record<string, Constructor>
  const page =
    name === 'jsdom'
      ? (new JSDOM!('<!doctype html>', { url: PAGE_URL, pretendToBeVisual: true }).window as Members)
      : new GlobalWindow!({ url: PAGE_URL })

  const names = new Set([
    ...Object.getOwnPropertyNames(page),
    'addEventListener',
    'removeEventListener',
    'dispatchEvent',
  ])
  for (
    let owner = Object.getPrototypeOf(page);
    owner && owner !== Object.prototype;
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const key of Object.getOwnPropertyNames(owner)) names.add(key)
  }
  for (const key of names) {
    if (KEPT.test(key) || key.startsWith('on')) continue
    const value = SELF.includes(key) ? globalThis : page[key]
    if (Object.is(value, Reflect.get(globalThis, key))) continue
    const isMethod = typeof value === 'function' && /^[a-z]/.test(key)
    Reflect.defineProperty(globalThis, key, {
      value: isMethod ? value.bind(page) : value,
      writable: true,
      configurable: true,
    })
  }
}
