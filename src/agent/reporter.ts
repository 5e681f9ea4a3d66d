import type { TurnEvent } from '../protocol/agent'

/** Text should look smooth. Cards can wait longer, so a fast turn costs the page a few renders and not one a step. */
const INTERVAL_MS = { text: 33, other: 250 }

/** Sends a turn's events in batches. The first after a pause goes at once. */
export class Reporter {
  private readonly send: (events: TurnEvent[]) => Promise<void>
  private readonly waiting: TurnEvent[] = []
  private next: { at: number; timer: ReturnType<typeof setTimeout> } | undefined
  private lastSent = -Infinity
  private delivery: Promise<void> = Promise.resolve()

  constructor(send: (events: TurnEvent[]) => Promise<void>) {
    this.send = send
  }

  add(event: TurnEvent): void {
    this.waiting.push(event)
    const at = this.lastSent + INTERVAL_MS['delta' in event ? 'text' : 'other']
    if (this.next && this.next.at <= at) return
    clearTimeout(this.next?.timer)
    this.next = { at, timer: setTimeout(() => void this.flush(), Math.max(0, at - performance.now())) }
  }

  /** Resolves once the main thread has everything so far, or has gone. */
  flush(): Promise<void> {
    clearTimeout(this.next?.timer)
    this.next = undefined
    this.lastSent = performance.now()
    if (this.waiting.length > 0) this.delivery = this.send(this.waiting.splice(0)).catch(() => {})
    return this.delivery
  }
}
