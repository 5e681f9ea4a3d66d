import * as z from 'zod/mini'
import { defineSetting, type Settings } from './setting'

/** An OpenAI-compatible server. `url` is what comes before `/embeddings`. */
export interface EmbeddingsEndpoint {
  url: string
  model: string
  key?: string
}

export const embeddingsSetting = defineSetting({
  name: 'embeddings',
  scope: 'device',
  schema: z.optional(z.object({ url: z.url(), model: z.string() })),
})

export const embeddingsKeySetting = defineSetting({
  name: 'embeddings-key',
  scope: 'device',
  secret: true,
  schema: z.optional(z.object({ origin: z.string(), key: z.string() })),
})

/** A key goes only to the origin that it was entered for, however the URL has changed since. */
export function embeddingsEndpoint(settings: Settings): EmbeddingsEndpoint | undefined {
  const endpoint = settings.get(embeddingsSetting)
  const secret = settings.get(embeddingsKeySetting)
  return (
    endpoint && { ...endpoint, key: secret?.origin === new URL(endpoint.url).origin ? secret.key : undefined }
  )
}
