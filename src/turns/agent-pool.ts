import type { AgentApi } from '../protocol/agent'
import type { Thread } from '../protocol/thread'

export type AgentThread = Thread<AgentApi>

/** Each turn has a thread to itself, so that one can be terminated without another. One is kept warm. */
export class AgentPool {
  private readonly start: () => AgentThread
  private readonly alive = new Set<AgentThread>()
  private idle: AgentThread | undefined

  constructor(start: () => AgentThread) {
    this.start = start
  }

  /** For a question that any thread can answer, in a turn or not. */
  any(): AgentThread {
    return this.idle ?? this.alive.values().next().value ?? (this.idle = this.spawn())
  }

  async use<Result>(job: (thread: AgentThread) => Promise<Result>): Promise<Result> {
    const thread = this.idle ?? this.spawn()
    this.idle = undefined
    try {
      return await job(thread)
    } finally {
      if (this.idle) thread.terminate()
      else if (this.alive.has(thread)) this.idle = thread
    }
  }

  dispose(): void {
    for (const thread of this.alive) thread.terminate()
  }

  private spawn(): AgentThread {
    const thread = this.start()
    this.alive.add(thread)
    void thread.ended.then(() => {
      this.alive.delete(thread)
      if (this.idle === thread) this.idle = undefined
    })
    return thread
  }
}
