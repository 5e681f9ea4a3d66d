import type { TurnEvent } from '../protocol/agent'

/** Two frames. A fast turn then costs the page a few renders, and not one for each event. */
const INTERVAL_MS = 33

/** Sends a turn's events in batches. The first after a pause goes at once. */
export class Reporter {
  private readonly send: (events: TurnEvent[]) => Promise<void>
  private waiting: TurnEvent[] = []
  private timer: ReturnType<typeof setTimeout> | undefined
  private lastSent = -Infinity
  private delivery: Promise<void> = Promise.resolve()

  constructor(send: (events: TurnEvent[]) => Promise<void>) {
    this.send = send
  }

  add(event: TurnEvent): void {
    this.waiting.push(event)
    this.timer ??= setTimeout(() => void this.flush(), this.lastSent + INTERVAL_MS - performance.now())
  }

  /** Resolves once the main thread has everything so far, or has gone. */
  flush(): Promise<void> {
    clearTimeout(this.timer)
    this.timer = undefined
    this.lastSent = performance.now()
    if (this.waiting.length > 0) this.delivery = this.send(this.waiting.splice(0)).catch(() => {})
    return this.delivery
  }
}
