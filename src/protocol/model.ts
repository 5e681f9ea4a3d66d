import type { Reply } from '../chat/entry'
import type { ModelRequest } from '../chat/message'

/** One model, with all that it takes to call it. */
export interface ModelConfig {
  /** Its id in the user's list. */
  id: string
  /** A preset's id, such as `openai` or `custom`. */
  provider: string
  name: string
  baseUrl: string
  apiKey: string
  contextWindow?: number
  /** False for a model without tool calling, which gets Ask's quick answer. */
  callsTools?: boolean
  temperature?: number
  maxOutputTokens?: number
  /** Takes the place of the price table. */
  price?: Price
  /** How long the server may send nothing before the request counts as stalled. */
  stallSeconds?: number
}

/** In US dollars for a million tokens. Cached tokens cost as much as other input unless they have a price. */
export interface Price {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
}

export type ModelEvent =
  | { type: 'text' | 'reasoning'; delta: string }
  /** The model has begun to write a call. */
  | { type: 'call'; name: string }
  /** Whatever has streamed so far is void. The next try starts at `at`. */
  | { type: 'retry'; reason: string; at: number }
  /** Whatever has streamed so far is void, and the next model in the user's list takes over. */
  | { type: 'failover'; reason: string; to: string }
  | { type: 'contacted'; origin: string }

export interface Model {
  /** In tokens, where it is known. */
  readonly contextWindow: number | undefined
  /** Resolves only with a whole reply. Its errors say what went wrong and what the user can do. */
  reply(request: ModelRequest, onEvent: (event: ModelEvent) => void, signal: AbortSignal): Promise<Reply>
}

/** The request does not fit the model's context. Neither a retry nor another model is the answer. */
export class ContextOverflow extends Error {
  /** The window that the provider's message names, if it does. */
  readonly contextWindow: number | undefined

  constructor(message: string, contextWindow?: number) {
    super(message)
    this.contextWindow = contextWindow
  }
}
