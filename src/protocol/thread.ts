import { link, type Endpoint, type Link, type Remote } from './rpc'

export interface Thread<Api> {
  api: Remote<Api>
  /** Settles when the worker has gone, for whatever reason. Its pending calls are rejected by then. */
  ended: Promise<void>
  terminate(reason?: string): void
}

interface Heartbeat {
  /** The name of a Web Lock that the worker holds for as long as it lives. */
  heartbeat(): Promise<string>
}

/** The one call in each file of `workers/`. */
export function serveThread(api: object): void {
  const name = `thread:${crypto.randomUUID()}`
  const held = new Promise<string>((granted) => {
    void navigator.locks.request(name, () => new Promise(() => granted(name)))
  })
  link(self as Endpoint, { ...api, heartbeat: () => held } satisfies Heartbeat)
}

export function connectThread<Api>(worker: Worker): Thread<Api> {
  let onEnd = () => {}
  const ended = new Promise<void>((done) => (onEnd = done))
  const connection: Link<Api> = link(worker, {}, () => {
    worker.terminate()
    onEnd()
  })
  const crashed = () => connection.close('A background thread stopped unexpectedly. Try again.')

  // A killed worker sends no event, but the browser releases its locks.
  let started = false
  worker.addEventListener('error', () => started || crashed())
  void (connection.api as Remote<Heartbeat>)
    .heartbeat()
    .then((name) => {
      started = true
      return navigator.locks.request(name, () => {})
    })
    .then(crashed, crashed)

  return { api: connection.api, ended, terminate: (reason = 'Stopped.') => connection.close(reason) }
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
