import type { Reply } from '../chat/entry'
import type { ModelEvent } from '../protocol/model'

export interface Transcript {
  /** Keeps a piece of a streamed reply, and tells of it. */
  write(type: 'text' | 'reasoning', delta: string | null | undefined): void
  written(): Pick<Reply, 'text' | 'reasoning'>
}

export function createTranscript(onEvent: (event: ModelEvent) => void): Transcript {
  const soFar = { text: '', reasoning: '' }
  return {
    write(type, delta) {
      if (!delta) return
      soFar[type] += delta
      onEvent({ type, delta })
    },
    written: () => ({ text: soFar.text, reasoning: soFar.reasoning || undefined }),
  }
}
