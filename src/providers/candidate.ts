import type { Reply } from '../chat/entry'
import type { ModelRequest } from '../chat/message'
import { ContextOverflow, type ModelConfig, type ModelEvent } from '../protocol/model'
import { lacksKey } from '../protocol/model-settings'
import { networkOf } from '../protocol/network'
import { advise, type Advice } from './advice'
import { attemptReply } from './attempt'
import { retryDelay, waitUntil } from './backoff'
import { Failure, windowNamedIn } from './failure'
import { leaveOut, partsNamedIn, type OptionalPart } from './optional-parts'
import { loadTariff, type Tariff } from './prices'
import { knownWindow, learnWindow } from './window'

/** One model, and what its server has shown about itself. */
export class Candidate {
  readonly config: ModelConfig
  readonly #tariff: Promise<Tariff | undefined>
  #hasTried = false
  #hasAnswered = false
  readonly #refused = new Set<OptionalPart>()

  constructor(config: ModelConfig) {
    this.config = config
    // Without the table a cost is unknown, which is no reason to lose a reply.
    this.#tariff = loadTariff(config).catch(() => undefined)
  }

  get contextWindow(): number | undefined {
    return knownWindow(this.config)
  }

  /** Gives a reply, or when it has given up, the reason. */
  async reply(
    request: ModelRequest,
    onEvent: (event: ModelEvent) => void,
    signal: AbortSignal,
    hasFallback: boolean,
  ): Promise<Reply | Advice> {
    const { config } = this
    if (lacksKey(config)) return advise(new Failure('key', 'none is stored for it'), config)
    if (!this.#hasTried) onEvent({ type: 'contacted', origin: new URL(config.baseUrl).origin })
    this.#hasTried = true

    for (let retries = 0; ; retries++) {
      const outcome = await this.attempt(request, onEvent, signal)
      if (!(outcome instanceof Failure)) return outcome
      const advice = await advise(outcome, config)
      signal.throwIfAborted()
      if (advice.cause === 'overflow') {
        throw new ContextOverflow(`${advice.problem} ${advice.fix}`, windowNamedIn(outcome.message))
      }
      const hasWorked = this.#hasAnswered && networkOf(config.baseUrl) === 'public'
      const { retryAfterMs } = outcome
      const delay = retryDelay({ cause: advice.cause, retryAfterMs, retries, hasFallback, hasWorked })
      if (delay === undefined) return advice
      const at = Date.now() + Math.ceil(delay)
      onEvent({ type: 'retry', reason: advice.problem, at })
      await waitUntil(at, signal)
    }
  }

  /** One try, with no waiting. */
  async attempt(
    request: ModelRequest,
    onEvent: (event: ModelEvent) => void,
    signal: AbortSignal,
  ): Promise<Reply | Failure> {
    try {
      const { config } = this
      const sent = leaveOut(this.#refused, request)
      const sendsExtras = !this.#refused.has('extras')
      const reply = await attemptReply(sent, { config, sendsExtras, onEvent, signal })
      // Only now is a local model sure to be loaded.
      if (!this.#hasAnswered) await learnWindow(config, signal)
      this.#hasAnswered = true
      const { usage } = reply
      return usage
        ? { ...reply, usage: { ...usage, cost: (await this.#tariff)?.cost(usage) ?? usage.cost } }
        : reply
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      const part = partsNamedIn(error).find((it) => !this.#refused.has(it))
      if (!part) return error
      this.#refused.add(part)
      return this.attempt(request, onEvent, signal)
    }
  }
}
