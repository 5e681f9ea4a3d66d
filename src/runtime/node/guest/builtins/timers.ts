import { checkCallback } from '../errors'
import { enqueue, hold, release } from '../event-loop'

type Callback = (...args: unknown[]) => void

const MAX_DELAY = 2 ** 31 - 1

const startNative = globalThis.setTimeout.bind(globalThis) as Window['setTimeout']
const stopNative = globalThis.clearTimeout.bind(globalThis)
const active = new Map<number, Timeout>()
let lastId = 0

/** Without a delay, it is an immediate. */
class Timeout {
  readonly #id = ++lastId
  readonly #fire: () => void
  readonly #delay: number | undefined
  readonly #repeats: boolean
  #nativeId: number | undefined
  #hasRef = true

  constructor(callback: Callback, args: unknown[], delay?: number, repeats = false) {
    checkCallback(callback)
    this.#fire = () => callback.apply(this, args)
    this.#delay = delay
    this.#repeats = repeats
    this.refresh()
  }

  refresh(): this {
    stopNative(this.#nativeId)
    active.set(this.#id, this)
    if (this.#hasRef) hold(this)
    const due = (nativeId?: number) => enqueue(() => nativeId === this.#nativeId && this.#run())
    if (this.#delay === undefined) due()
    else this.#nativeId = startNative(() => due(this.#nativeId), this.#delay)
    return this
  }

  close(): this {
    stopNative(this.#nativeId)
    active.delete(this.#id)
    release(this)
    return this
  }

  ref(): this {
    this.#hasRef = true
    if (active.has(this.#id)) hold(this)
    return this
  }

  unref(): this {
    this.#hasRef = false
    release(this)
    return this
  }

  hasRef(): boolean {
    return this.#hasRef
  }

  [Symbol.dispose](): void {
    this.close()
  }

  [Symbol.toPrimitive](): number {
    return this.#id
  }

  #run(): void {
    if (!active.has(this.#id)) return
    if (this.#repeats) this.refresh()
    else this.close()
    this.#fire()
  }
}

const clamp = (delay: number) => (delay >= 1 && delay <= MAX_DELAY ? delay : 1)

export const setTimeout = (callback: Callback, delay = 1, ...args: unknown[]): Timeout =>
  new Timeout(callback, args, clamp(delay))

const setInterval = (callback: Callback, delay = 1, ...args: unknown[]): Timeout =>
  new Timeout(callback, args, clamp(delay), true)

export const setImmediate = (callback: Callback, ...args: unknown[]): Timeout => new Timeout(callback, args)

const clearTimeout = (timer: Timeout | number | undefined): void => void active.get(Number(timer))?.close()

export function clearAllTimers(): void {
  for (const timer of active.values()) timer.close()
}

interface WaitOptions {
  signal?: AbortSignal
  ref?: boolean
}

function wait(start: (done: () => void) => Timeout, value: unknown, { signal, ref }: WaitOptions = {}) {
  return new Promise((resolve, reject) => {
    const timer = start(() => {
      signal?.removeEventListener('abort', abort)
      resolve(value)
    })
    function abort() {
      timer.close()
      const error = new Error('The operation was aborted', { cause: signal!.reason })
      reject(Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' }))
    }
    if (ref === false) timer.unref()
    if (signal?.aborted) abort()
    signal?.addEventListener('abort', abort)
  })
}

const sleep = (delay?: number, value?: unknown, options?: WaitOptions) =>
  wait((done) => setTimeout(done, delay), value, options)

const nextTurn = (value?: unknown, options?: WaitOptions) => wait(setImmediate, value, options)

Object.assign(setTimeout, { [Symbol.for('nodejs.util.promisify.custom')]: sleep })
Object.assign(setImmediate, { [Symbol.for('nodejs.util.promisify.custom')]: nextTurn })

export const timerPromises = {
  setTimeout: sleep,
  setImmediate: nextTurn,
  async *setInterval(delay?: number, value?: unknown, options?: WaitOptions) {
    for (;;) yield await sleep(delay, value, options)
  },
  scheduler: {
    wait: (delay: number, options?: WaitOptions) => sleep(delay, undefined, options),
    yield: nextTurn,
  },
}

export const timers = {
  setTimeout,
  setInterval,
  setImmediate,
  clearTimeout,
  clearInterval: clearTimeout,
  clearImmediate: clearTimeout,
}

/** Gives a synchronous function Node's other form: with a callback last, it answers in a later task. */
export function withCallback<Args extends unknown[]>(job: (...args: Args) => unknown) {
  return (...args: unknown[]): unknown => {
    if (typeof args.at(-1) !== 'function') return job(...(args as Args))
    const callback = args.pop() as Callback
    Promise.try(job, ...(args as Args)).then(
      (result) => setImmediate(callback, null, result),
      (error) => setImmediate(callback, error),
    )
    return undefined
  }
}
