import type { Remote } from '../../protocol/rpc'
import type { ShellApi } from '../../protocol/shell'
import { connectThread, type Thread } from '../../protocol/thread'

const MOST_IDLE = 2

/** A terminated worker is replaced before the next command, but after the screen has shown the stop. */
const REPLACE_AFTER_MS = 200

/** Lends each job a shell worker of its own, so that terminating one stops nothing else. */
export class ShellWorkers {
  private readonly start: () => Worker
  private readonly idle: Thread<ShellApi>[] = []
  private readonly alive = new Set<Thread<ShellApi>>()
  private isDisposed = false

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
      if (signal?.aborted) setTimeout(() => this.keepOneReady(), REPLACE_AFTER_MS)
      else if (this.idle.length >= MOST_IDLE) terminate()
      else if (this.alive.has(thread)) this.idle.push(thread)
    }
  }

  dispose(): void {
    this.isDisposed = true
    for (const thread of this.alive) thread.terminate()
  }

  private keepOneReady(): void {
    if (this.idle.length === 0 && !this.isDisposed) this.idle.push(this.spawn())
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
