import type { Reply } from '../chat/entry'
import type { ModelRequest } from '../chat/message'
import type { ModelConfig, ModelEvent } from '../protocol/model'

/** One request in one protocol. It resolves only if the server says that the reply is over. */
export type Adapter = (request: ModelRequest, attempt: Attempt) => Promise<Reply>

export interface Attempt {
  config: ModelConfig
  /** False once the server has refused an optional field, such as the one that asks for usage. */
  sendsExtras: boolean
  fetch: typeof fetch
  signal: AbortSignal
  onEvent: (event: ModelEvent) => void
}

/** What both SDKs need in a browser. Retries and time limits are ours, so that the user can see them. */
export const clientOptions = (attempt: Attempt) => ({
  fetch: attempt.fetch,
  dangerouslyAllowBrowser: true,
  maxRetries: 0,
  timeout: 2 ** 31 - 1,
  // Their logs can quote a response, and a response can quote the key.
  logLevel: 'off' as const,
})
