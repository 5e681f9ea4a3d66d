// What a server says about its models. None of it needs an SDK.
import * as z from 'zod/mini'
import type { ModelConfig } from '../protocol/model'
import type { ListedModel } from '../protocol/model-services'
import { presetOf } from '../protocol/presets'
import { classify, Failure } from './failure'
import { send } from './transport'

const tokens = z.pipe(
  z.optional(z.unknown()),
  z.transform((value) => Number(value) || undefined),
)

/** Each provider has its own name for the context window. */
const listSchema = z.object({
  data: z.nullable(
    z.array(
      z.object({
        id: z.string(),
        context_length: tokens,
        context_window: tokens,
        max_context_length: tokens,
        max_input_tokens: tokens,
        max_model_len: tokens,
      }),
    ),
  ),
})

const NOT_FOR_CHAT =
  /embed|whisper|tts|dall-e|moderation|transcribe|realtime|rerank|^(gpt-image|imagen|veo|sora)/i

export async function listModels(config: ModelConfig, signal: AbortSignal): Promise<ListedModel[]> {
  const query = presetOf(config.provider).protocol === 'messages' ? '?limit=1000' : ''
  const list = listSchema.safeParse(await getJson(`${config.baseUrl}/models${query}`, config, signal))
  if (!list.success) throw new Failure('wrong-url', 'It sent no list of models.')
  return (list.data.data ?? [])
    .map(({ id, ...windows }) => ({
      // Gemini lists its models under a prefix that its chat endpoint and the price table do without.
      name: id.replace(/^models\/(?=gem)/, ''),
      contextWindow: Object.values(windows).find(Boolean),
    }))
    .filter(({ name }) => !NOT_FOR_CHAT.test(name))
    .sort((a, b) => a.name.localeCompare(b.name))
}

const ollamaSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) })
const lmStudioSchema = z.object({
  data: z.array(z.object({ id: z.string(), loaded_context_length: tokens })),
})
const llamaCppSchema = z.object({ default_generation_settings: z.object({ n_ctx: tokens }) })

/** The window that a local server has loaded the model with, which is often far less than the model's own. */
export async function loadedWindow(config: ModelConfig, signal: AbortSignal): Promise<number | undefined> {
  const root = config.baseUrl.replace(/\/v1$/, '')
  // An older server lacks these pages, and then the window stays unknown.
  const get = (path: string) => getJson(root + path, config, signal).catch(() => undefined)
  switch (config.provider) {
    case 'ollama': {
      const running = ollamaSchema.safeParse(await get('/api/ps')).data?.models
      return running?.find(({ name }) => [config.name, `${config.name}:latest`].includes(name))
        ?.context_length
    }
    case 'lmstudio': {
      const models = lmStudioSchema.safeParse(await get('/api/v0/models')).data?.data
      return models?.find(({ id }) => id === config.name)?.loaded_context_length
    }
    case 'llamacpp':
      return llamaCppSchema.safeParse(await get('/props')).data?.default_generation_settings.n_ctx
    default:
      return undefined
  }
}

async function getJson(url: string, config: ModelConfig, signal: AbortSignal): Promise<unknown> {
  const response = await send(url, { headers: listingHeaders(config), signal })
  const body: unknown = await response.json().catch(() => undefined)
  if (response.ok) return body
  throw classify({ message: response.statusText, status: response.status, error: body })
}

function listingHeaders({ provider, apiKey }: ModelConfig): Record<string, string> {
  return {
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...(presetOf(provider).protocol === 'messages' && {
      'anthropic-version': '2026-10-21',
      'anthropic-dangerous-direct-browser-access': 'true',
    }),
  }
}
