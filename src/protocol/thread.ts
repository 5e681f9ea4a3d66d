import { link, type Endpoint, type Link, type Remote } from './rpc'

export interface Thread<Api> {
  api: Remote<Api>
  /** Settles when the worker has gone, for whatever reason. Its pending calls are rejected by then. */
  ended: Promise<void>
  terminate(reason?: string): void
}

const DIED = 'A background thread stopped unexpectedly. Try again.'

interface Owner {
  /** `lock` names a Web Lock that the worker holds for as long as it lives. */
  watch(lock: string): void
}

/** The one call in each file of `workers/`. No job starts until its owner can tell if it kills the worker. */
export function serveThread(api: object): void {
  const scope = self as Endpoint
  const watched = Promise.withResolvers<void>()
  const owner = link<Owner>(
    {
      postMessage: (message, transfer) => scope.postMessage(message, transfer),
      addEventListener: (type, listener) =>
        scope.addEventListener(type, (event) => void watched.promise.then(() => listener(event))),
    },
    api,
  )
  void navigator.locks.request(`thread:${crypto.randomUUID()}`, (lock) => {
    owner.api.watch(lock!.name).catch(() => {})
    watched.resolve()
    return new Promise(() => {})
  })
}

export function connectThread<Api>(worker: Worker): Thread<Api> {
  const ended = Promise.withResolvers<void>()
  let started = false
  const owner: Owner = {
    // A killed worker sends no event, but the browser releases its locks.
    watch(lock) {
      started = true
      void navigator.locks.request(lock, () => connection.close(DIED))
    },
  }
  const connection: Link<Api> = link(worker, owner, () => {
    worker.terminate()
    ended.resolve()
  })
  worker.addEventListener('error', () => started || connection.close(DIED))

  return {
    api: connection.api,
    ended: ended.promise,
    terminate: (reason = 'Stopped.') => connection.close(reason),
  }
}

/**
 * A worker for jobs that may spin, which no `AbortSignal` can interrupt. It starts on first use, is
 * terminated when a job is aborted, and starts again for the next.
 */
export class DisposableThread<Api> {
  private readonly start: () => Worker
  private thread: Thread<Api> | undefined

  constructor(start: () => Worker) {
    this.start = start
  }

  async run<Result>(job: (api: Remote<Api>) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted()
    const thread = (this.thread ??= this.spawn())
    const dispose = () => this.thread === thread && this.dispose()
    signal?.addEventListener('abort', dispose)
    try {
      return await job(thread.api)
    } catch (error) {
      signal?.throwIfAborted()
      throw error
    } finally {
      signal?.removeEventListener('abort', dispose)
    }
  }

  /** Links to a port that the worker serves. A port says nothing when its worker dies, so `onLost` does. */
  async connect<Served>(
    open: (api: Remote<Api>) => Promise<MessagePort>,
    onLost: (reason: string) => void,
  ): Promise<Link<Served>> {
    const { api, ended } = (this.thread ??= this.spawn())
    let served: Link<Served> | undefined = link(await open(api), {}, () => (served = undefined))
    void ended.then(() => {
      if (!served) return
      served.close(DIED)
      onLost(DIED)
    })
    return served
  }

  dispose(): void {
    this.thread?.terminate()
    this.thread = undefined
  }

  private spawn(): Thread<Api> {
    const thread = connectThread<Api>(this.start())
    void thread.ended.then(() => {
      if (this.thread === thread) this.thread = undefined
    })
    return thread
  }
}
