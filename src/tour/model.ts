import type { ModeName } from '../modes/table'
import type { Model, ModelConfig } from '../protocol/model'
import { nextLine } from './script'

export const TOUR_PROVIDER = 'tour'

/** Slow enough to follow. */
const WORD_MS = 25

export const tourConfig = (mode: ModeName): ModelConfig => ({
  id: mode,
  provider: TOUR_PROVIDER,
  name: 'Scripted tour',
  baseUrl: '',
  apiKey: '',
})

export const tourModel = ({ id, provider, name }: ModelConfig): Model => ({
  contextWindow: undefined,
  async reply({ messages }, onEvent, signal) {
    const line = nextLine(id, messages)
    for (const delta of line.text.split(/(?<= )/)) {
      await new Promise((done) => setTimeout(done, WORD_MS))
      signal.throwIfAborted()
      onEvent({ type: 'text', delta })
    }
    const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0 }
    return { ...line, finish: 'stop', model: { provider, name }, usage }
  },
})
