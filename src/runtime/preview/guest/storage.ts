import type { Remote } from '../../../protocol/rpc'
import { MAX_STORED_LENGTH, type HostApi, type StorageName, type StoredItems } from '../page-link'

/** An opaque origin has no storage. This keeps a copy with the host, so that it outlasts a refresh. */
export function shimStorage(host: Remote<HostApi>, stored: StoredItems): void {
  const open = (name: StorageName) =>
    storageOf(new Map(stored[name]), (items) => void host.store(name, items))
  for (const name of ['localStorage', 'sessionStorage'] as const) {
    Object.defineProperty(window, name, { value: open(name), configurable: true })
  }
  const cookies = open('cookies')
  Object.defineProperty(document, 'cookie', {
    get: () =>
      Object.entries(cookies)
        .map(([name, value]) => `${name}=${value}`)
        .join('; '),
    set(written: string) {
      const [, name = '', value = ''] = /^\s*([^=;]*)=?([^;]*)/.exec(written)!
      const expires = Date.parse(/;\s*expires=([^;]*)/i.exec(written)?.[1] ?? '')
      if (expires < Date.now() || /;\s*max-age=(0|-)/i.test(written)) cookies.removeItem(name)
      else cookies.setItem(name, value)
    },
  })
}

function storageOf(items: Map<string, string>, save: (items: [string, string][]) => void): Storage {
  let isSaved = true
  let size = [...items].flat().join('').length
  function put(key: string, value: string | undefined): void {
    const sizeOf = (text: string | undefined) => (text === undefined ? 0 : key.length + text.length)
    const next = size - sizeOf(items.get(key)) + sizeOf(value)
    if (next > MAX_STORED_LENGTH) throw new DOMException('The storage is full.', 'QuotaExceededError')
    size = next
    if (value === undefined) items.delete(key)
    else items.set(key, value)
    if (!isSaved) return
    isSaved = false
    queueMicrotask(() => {
      isSaved = true
      save([...items])
    })
  }
  const methods = {
    get length() {
      return items.size
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: unknown) => items.get(String(key)) ?? null,
    setItem: (key: unknown, value: unknown) => put(String(key), String(value)),
    removeItem: (key: unknown) => put(String(key), undefined),
    clear: () => items.forEach((_, key) => put(key, undefined)),
  }
  return new Proxy<Storage>(Object.create(methods), {
    get: (target, key) => (key in target ? Reflect.get(target, key) : items.get(String(key))),
    set: (_, key, value) => (methods.setItem(key, value), true),
    deleteProperty: (_, key) => (methods.removeItem(key), true),
    has: (target, key) => key in target || items.has(String(key)),
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(String(key))
        ? { value: items.get(String(key)), enumerable: true, configurable: true, writable: true }
        : undefined,
  })
}
