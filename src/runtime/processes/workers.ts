import type { Remote } from '../../protocol/rpc'
import type { ShellApi } from '../../protocol/shell'
import { connectThread, type Thread } from '../../protocol/thread'

const MOST_IDLE = 2

/** Lends each job a shell worker of its own, so that terminating one stops nothing else. */
export class ShellWorkers {
  private readonly start: () => Worker
  private readonly idle: Thread<ShellApi>[] = []
  private readonly alive = new Set<Thread<ShellApi>>()

  constructor(start: () => Worker) {
    this.start = start
  }

  async run<Result>(job: (api: Remote<ShellApi>) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted()
    const thread = this.idle.pop() ?? this.spawn()
    const terminate = () => thread.terminate()
    signal?.addEventListener('abort', terminate)
    try {
      return await job(thread.api)
    } finally {
      signal?.removeEventListener('abort', terminate)
      if (this.idle.length >= MOST_IDLE) terminate()
      else if (!signal?.aborted && this.alive.has(thread)) this.idle.push(thread)
    }
  }

  dispose(): void {
    for (const thread of this.alive) thread.terminate()
  }

  private spawn(): Thread<ShellApi> {
    const thread = connectThread<ShellApi>(this.start())
    this.alive.add(thread)
    void thread.ended.then(() => {
      this.alive.delete(thread)
      if (this.idle.includes(thread)) this.idle.splice(this.idle.indexOf(thread), 1)
    })
    return thread
  }
}
