import type { Reply } from '../chat/entry'
import type { ModelRequest } from '../chat/message'
import { ContextOverflow, type ModelConfig, type ModelEvent } from '../protocol/model'
import { lacksKey } from '../protocol/model-settings'
import { networkOf } from './address'
import { advise, type Advice } from './advice'
import { attemptReply } from './attempt'
import { retryDelay, waitUntil } from './backoff'
import { Failure, windowNamedIn } from './failure'
import { loadTariff, type Tariff } from './prices'
import { knownWindow, learnWindow } from './window'

const REFUSED_ECHO =
  /signature|encrypted|`thinking`.*block|item .*(reasoning|not found)|reasoning_(content|details)/i
const REFUSED_EXTRA =
  /stream_options|include_usage|tool_stream|cache_control|reasoning[. ]summar|encrypted content is not supported|adaptive/i

/** One model, and what its server has shown about itself. */
export class Candidate {
  readonly config: ModelConfig
  readonly #tariff: Promise<Tariff | undefined>
  #hasTried = false
  #hasAnswered = false
  #sendsExtras = true
  #sendsEchoes = true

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
    if (lacksKey(config))       return advise(new Failure('key', 'none is stored for it'), config)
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
      const sent = this.#sendsEchoes ? request : withoutEchoes(request)
      const { config } = this
      const reply = await attemptReply(sent, { config, sendsExtras: this.#sendsExtras, onEvent, signal })
      // Only now is a local model sure to be loaded.
      if (!this.#hasAnswered) await learnWindow(config, signal)
      this.#hasAnswered = true
      const { usage } = reply
      return usage
        ? { ...reply, usage: { ...usage, cost: (await this.#tariff)?.cost(usage) ?? usage.cost } }
        : reply
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      return this.#leaveOutWhatWasRefused(error) ? this.attempt(request, onEvent, signal) : error
    }
  }

  /** An optional field is not worth a failed turn. Nor is signed reasoning that a new key or history has voided. */
  #leaveOutWhatWasRefused({ kind, message }: Failure): boolean {
    if (kind !== 'refused' && kind !== 'wrong-url') return false
    if (this.#sendsExtras && REFUSED_EXTRA.test(message)) this.#sendsExtras = false
    else if (this.#sendsEchoes && REFUSED_ECHO.test(message)) this.#sendsEchoes = false
    else return false
    return true
  }
}

function withoutEchoes(request: ModelRequest): ModelRequest {
  const messages = request.messages.map((it) => (it.role === 'assistant' ? { ...it, echo: undefined } : it))
  return { ...request, messages }
}
