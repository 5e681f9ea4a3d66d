// Makes the worker's global scope look like Node's. It is imported first, since the shims read it as they load.
import { Buffer } from 'node:buffer'
import './builtins/buffer'
import { process } from './builtins/process'
import { timers } from './builtins/timers'
import { loopHandlers, wake, whileWaiting } from './event-loop'

type Methods = Record<string, (...args: unknown[]) => Promise<unknown>>

/** Packages take these as a sign that they are in a browser. */
const WORKER_GLOBALS = [
  'importScripts',
  'postMessage',
  'close',
  'location',
  'name',
  'XMLHttpRequest',
  'Worker',
]

/** What the browser does out of the event loop's sight, and Node would wait for. */
const BACKGROUND_WORK: [owner: object, methods: string[]][] = [
  [Response.prototype, ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']],
  [Request.prototype, ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']],
  [Blob.prototype, ['arrayBuffer', 'text']],
  [ReadableStream.prototype, ['pipeTo']],
  [ReadableStreamDefaultReader.prototype, ['read']],
  [Object.getPrototypeOf(new ReadableStream().values()), ['next']],
  [WebAssembly, ['compile', 'instantiate']],
]

for (const [owner, methods] of BACKGROUND_WORK) {
  for (const name of methods) {
    const original = (owner as Methods)[name]!
    ;(owner as Methods)[name] = function (...args) {
      const result = original.apply(this, args)
      return result instanceof Promise ? whileWaiting(result) : result
    }
  }
}

const nativeFetch = fetch
let blockedOrigin: string | undefined

addEventListener(
  'securitypolicyviolation',
  ({ blockedURI }) => (blockedOrigin = URL.parse(blockedURI)?.origin),
)

async function nodeFetch(...args: Parameters<typeof fetch>): Promise<Response> {
  const request = new Request(...args)
  try {
    return await whileWaiting(nativeFetch(request))
  } catch (cause) {
    request.signal.throwIfAborted()
    // The browser reports a violation in a task of its own.
    await new Promise((reported) => timers.setTimeout(reported, 10))
    const { origin } = new URL(request.url)
    const why =
      origin === blockedOrigin
        ? `${origin} is not an allowed host. The user can allow it in Settings, under Network.`
        : `${origin} did not answer, or does not allow requests from a browser (CORS).`
    throw new TypeError(`fetch failed: ${why}`, { cause })
  }
}

addEventListener('error', (event) => {
  event.preventDefault()
  loopHandlers.onError(event.error)
})

addEventListener('unhandledrejection', (event) => {
  event.preventDefault()
  if (!process.emit('unhandledRejection', event.reason, event.promise)) loopHandlers.onError(event.reason)
  wake()
})

for (const name of WORKER_GLOBALS) {
  for (let owner: object = globalThis; owner; owner = Object.getPrototypeOf(owner))
    Reflect.deleteProperty(owner, name)
}

Object.assign(globalThis, timers, { global: globalThis, process, Buffer, fetch: nodeFetch })
