import type { ToolCall, Usage } from '../chat/entry'

const LIMITS = { calls: 2000, events: 15_000, minutes: 60 }

/** Five in the last twelve catches one call that is repeated, and two that alternate. */
const REPEATS = { times: 5, among: 12 }

/** What one turn may use, its subagents included. */
export class Budget {
  private readonly cap: number | undefined
  private started = Date.now()
  private calls = 0
  private events = 0
  private spent = 0
  private recent: string[] = []
  private repeated: string | undefined

  constructor(spendingCap?: number) {
    this.cap = spendingCap
  }

  countEvent(): void {
    this.events++
  }

  countUsage(usage: Usage | undefined): void {
    this.events++
    this.spent += usage?.cost ?? 0
  }

  /** A call counts as repeated only while its result stays the same and it changes nothing. */
  countCall({ name, args }: ToolCall, result: { text: string; changes?: unknown[] }): void {
    this.calls++
    this.events++
    const signature = `${name}\n${args}\n${result.text}`
    this.recent = result.changes?.length ? [] : [...this.recent.slice(1 - REPEATS.among), signature]
    if (this.recent.filter((it) => it === signature).length >= REPEATS.times) this.repeated = name
  }

  /** Time spent waiting for the user is not the turn's. */
  async paused<Result>(waiting: Promise<Result>): Promise<Result> {
    const from = Date.now()
    try {
      return await waiting
    } finally {
      this.started += Date.now() - from
    }
  }

  /** Why the turn must end, if it must. */
  exhausted(): string | undefined {
    const reached = (what: string) => `The turn reached its limit of ${what}. Send a message to go on.`
    if (this.repeated) {
      return `The model repeated the same ${this.repeated} call ${REPEATS.times} times with the same result, so the turn was stopped.`
    }
    if (this.calls >= LIMITS.calls) return reached(`${LIMITS.calls.toLocaleString('en')} tool calls`)
    if (this.events >= LIMITS.events) return reached(`${LIMITS.events.toLocaleString('en')} events`)
    if (Date.now() - this.started >= LIMITS.minutes * 60_000) return reached(`${LIMITS.minutes} minutes`)
    if (this.spent >= (this.cap ?? Infinity)) return reached(`$${this.cap}, the spending cap`)
    return undefined
  }
}
