import { createBirpc } from 'birpc'

/**
 * An interface as another thread sees it. Every function returns a promise, and nested objects are
 * namespaces. A top-level argument may be a callback, an `AbortSignal` or a `MessagePort`; the first
 * two work until the call settles. A result may be a `MessagePort`.
 */
export type Remote<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : Remote<Awaited<Api[Name]>>
}

export interface Link<Api> {
  api: Remote<Api>
  /** Rejects the pending calls of both ends, and aborts the signals that either was passed. */
  close(reason?: string): void
}

/** A port, a worker, or a worker's own global scope. */
export interface Endpoint {
  postMessage(message: unknown, transfer: MessagePort[]): void
  addEventListener(type: 'message', listener: (event: MessageEvent) => void): void
}

type Argument = { value: unknown } | { callback: number } | { signal: number; aborted: boolean }

interface Wire {
  call(path: string[], args: Argument[], ports: MessagePort[]): Promise<unknown>
  callback(id: number, args: unknown[]): unknown
  abort(id: number): void
  closed(reason: string): void
}

/** Offers `local` to the other end, and returns what that end offers. */
export function link<Api>(endpoint: Endpoint, local: object = {}, onClose?: () => void): Link<Api> {
  const callbacks = new Map<number, (...args: unknown[]) => unknown>()
  const controllers = new Map<number, AbortController>()
  let lastId = 0
  let closedBecause: string | undefined

  const wire = createBirpc<Wire, Wire>(
    {
      call: answer,
      callback: (id, args) => callbacks.get(id)?.(...args),
      abort: (id) => controllers.get(id)?.abort(),
      closed: shutDown,
    },
    {
      post: (message: object) => endpoint.postMessage(message, portsIn(message)),
      on: (listener) => endpoint.addEventListener('message', (event) => listener(event.data)),
      timeout: -1,
    },
  )
  if (endpoint instanceof MessagePort) endpoint.start()

  async function call(path: string[], values: unknown[]): Promise<unknown> {
    if (closedBecause) throw new Error(closedBecause)
    const cleanUps: (() => void)[] = []
    const args = values.map((value): Argument => {
      const id = ++lastId
      if (typeof value === 'function') {
        callbacks.set(id, value as (...args: unknown[]) => unknown)
        cleanUps.push(() => callbacks.delete(id))
        return { callback: id }
      }
      if (!(value instanceof AbortSignal)) return { value }
      const forward = () => void wire.abort(id).catch(ignore)
      value.addEventListener('abort', forward)
      cleanUps.push(() => value.removeEventListener('abort', forward))
      return { signal: id, aborted: value.aborted }
    })
    try {
      return await wire.call(path, args, values.filter(isPort))
    } finally {
      for (const cleanUp of cleanUps) cleanUp()
    }
  }

  async function answer(path: string[], args: Argument[]): Promise<unknown> {
    const values = args.map((arg) => {
      if ('value' in arg) return arg.value
      if ('callback' in arg) return (...given: unknown[]) => unwatched(wire.callback(arg.callback, given))
      const controller = new AbortController()
      controllers.set(arg.signal, controller)
      if (arg.aborted) controller.abort()
      return controller.signal
    })
    try {
      return await (
        await resolve(local, path)
      )(...values)
    } finally {
      for (const arg of args) if ('signal' in arg) controllers.delete(arg.signal)
    }
  }

  function shutDown(reason: string): void {
    if (closedBecause) return
    closedBecause = reason
    wire.$close(new Error(reason))
    for (const controller of controllers.values()) controller.abort()
    if (endpoint instanceof MessagePort) endpoint.close()
    onClose?.()
  }

  return {
    api: namespace([], call) as Remote<Api>,
    close(reason = 'The connection was closed.') {
      if (!closedBecause) wire.closed.asEvent(reason).catch(ignore)
      shutDown(reason)
    },
  }
}

/** Serves `api` on a new port, which can be passed to another thread. */
export function offer(
  api: object,
  onClose?: () => void,
): { port: MessagePort; close: Link<object>['close'] } {
  const { port1, port2 } = new MessageChannel()
  const served = link(port1, api, onClose)
  return { port: port2, close: (reason) => served.close(reason) }
}

/** Connects to a port for the length of one job. */
export async function withPort<Api, Result>(
  port: MessagePort,
  job: (api: Remote<Api>) => Promise<Result>,
): Promise<Result> {
  const connection = link<Api>(port)
  try {
    return await job(connection.api)
  } finally {
    connection.close()
  }
}

/** An API that is looked up at each call, for a connection that may have to be made again. */
export function reconnecting<Api>(current: () => Remote<Api> | Promise<Remote<Api>>): Remote<Api> {
  type Target = Record<string, unknown> & ((...values: unknown[]) => unknown)
  return namespace([], async (path, values) => {
    const api = (await current()) as Target
    return path.reduce((target, name) => target[name] as Target, api)(...values)
  }) as Remote<Api>
}

/** Ends a subscription: `watch(listener, signal)` returns this after it has registered the listener. */
export const untilAborted = (signal: AbortSignal): Promise<void> =>
  new Promise((done) => (signal.aborted ? done() : signal.addEventListener('abort', () => done())))

function namespace(path: string[], call: (path: string[], values: unknown[]) => Promise<unknown>): unknown {
  return new Proxy(ignore, {
    // Without `then`, an API can be the result of an async function.
    get: (_, name) =>
      typeof name === 'symbol' || name === 'then' ? undefined : namespace([...path, name], call),
    apply: (_, __, values: unknown[]) => call(path, values),
  })
}

/**
 * Follows own properties of plain objects only, since the other end may be a project's code.
 * A namespace may be a promise, so that it loads on first use.
 */
async function resolve(local: object, path: string[]): Promise<(...args: unknown[]) => unknown> {
  let target: unknown = local
  for (const name of path) {
    const owns = typeof target === 'object' && target !== null && Object.hasOwn(target, name)
    target = owns ? await (target as Record<string, unknown>)[name] : undefined
  }
  if (typeof target !== 'function') throw new Error(`${path.join('.')} is not available here.`)
  return target as (...args: unknown[]) => unknown
}

/** Most callers of a callback do not wait for it, and must not see a rejection when the link closes. */
function unwatched<Result>(promise: Promise<Result>): Promise<Result> {
  promise.catch(ignore)
  return promise
}

const isPort = (value: unknown): value is MessagePort => value instanceof MessagePort

const portsIn = (message: object): MessagePort[] => Object.values(message).flat(2).filter(isPort)

function ignore(): void {}
