import type { ModelConfig } from './model'

/** What Settings needs from the providers. */
export interface ModelServices {
  list(config: ModelConfig, signal: AbortSignal): Promise<ListedModel[]>
  test(config: ModelConfig, signal: AbortSignal): Promise<Diagnosis>
  /** Leaves the page for OpenRouter's, which sends the user back with a key. */
  signIn(baseUrl: string): Promise<void>
}

export interface ListedModel {
  name: string
  contextWindow?: number
}

export interface Diagnosis {
  /** Undefined when all is well. */
  trouble?: { cause: string; problem: string; fix: string }
  contextWindow?: number
  /** Undefined when the test did not get that far. */
  callsTools?: boolean
}
