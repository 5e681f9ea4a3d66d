import OpenAI from 'openai'
import { clientOptions, type Attempt } from './adapter'

export function openAiClient(attempt: Attempt): OpenAI {
  const { baseUrl, apiKey } = attempt.config
  return new OpenAI({
    ...clientOptions(attempt),
    baseURL: baseUrl,
    // The SDK insists on a key. A local server needs none, and then no header goes out.
    apiKey: apiKey || 'none',
    defaultHeaders: apiKey ? {} : { Authorization: null },
  })
}
