import type { Image, Reply } from './entry'

/** What a model is sent, in no provider's format. Each call is followed by its result. */
export interface ModelRequest {
  system: string
  tools: readonly ToolSchema[]
  messages: readonly Message[]
}

export type Message =
  | { role: 'user'; text: string; images?: Image[] }
  | ({ role: 'assistant' } & Pick<Reply, 'text' | 'reasoning' | 'calls' | 'model' | 'echo'>)
  | { role: 'tool'; callId: string; text: string; isError: boolean; images?: Image[] }

export interface ToolSchema {
  name: string
  description: string
  /** A JSON Schema of type `object`. */
  parameters: Record<string, unknown>
}
