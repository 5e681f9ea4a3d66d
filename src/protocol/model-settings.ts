import * as z from 'zod/mini'
import type { ModeOverride } from '../modes/permissions'
import type { ModelConfig } from './model'
import { presetOf } from './presets'
import { defineSetting, type Settings } from './setting'

const dollars = z.number().check(z.nonnegative())

const savedModelSchema = z.object({
  id: z.string(),
  provider: z.string(),
  name: z.string(),
  baseUrl: z.string(),
  contextWindow: z.optional(z.number().check(z.positive())),
  callsTools: z.optional(z.boolean()),
  stallSeconds: z.optional(z.number().check(z.positive())),
  price: z.optional(
    z.object({
      input: dollars,
      output: dollars,
      cacheRead: z.optional(dollars),
      cacheWrite: z.optional(dollars),
    }),
  ),
  /** It takes over when the model in use fails. The order of the list decides which comes first. */
  isFallback: z.optional(z.boolean()),
})

export type SavedModel = z.infer<typeof savedModelSchema>

/** The user's list. */
export const modelsSetting = defineSetting({
  name: 'models',
  scope: 'device',
  schema: z.prefault(z.array(savedModelSchema), []),
})

export const chosenModelSetting = defineSetting({
  name: 'chosen-model',
  scope: 'device',
  schema: z.optional(z.string()),
})

/** By origin, so that no edit of a URL can send a key anywhere else. */
export const apiKeysSetting = defineSetting({
  name: 'api-keys',
  scope: 'device',
  secret: true,
  schema: z.prefault(z.record(z.string(), z.string()), {}),
})

/** Empty for what is not an HTTP URL. */
export function originOf(baseUrl: string): string {
  const url = URL.parse(baseUrl)
  return url && /^https?:$/.test(url.protocol) ? url.origin : ''
}

/** The model that a mode asks for, or else the one that the user chose. */
export function modelInUse(settings: Settings, override?: ModeOverride): SavedModel | undefined {
  const models = settings.get(modelsSetting)
  const withId = (id: string | undefined) => models.find((model) => model.id === id)
  return withId(override?.model) ?? withId(settings.get(chosenModelSetting)) ?? models[0]
}

export function withKey(settings: Settings, model: SavedModel): ModelConfig {
  return { ...model, apiKey: settings.get(apiKeysSetting)[originOf(model.baseUrl)] ?? '' }
}

/** A provider's own host demands a key. A proxy in its place may not. */
export function lacksKey(config: Pick<ModelConfig, 'provider' | 'baseUrl' | 'apiKey'>): boolean {
  const { keysUrl, baseUrl } = presetOf(config.provider)
  return !config.apiKey && keysUrl !== undefined && originOf(config.baseUrl) === originOf(baseUrl)
}

/** The model to use, then the ones to fall back on. */
export function modelConfigs(settings: Settings, override?: ModeOverride): ModelConfig[] {
  const first = modelInUse(settings, override)
  if (!first) return []
  const fallbacks = settings.get(modelsSetting).filter((model) => model.isFallback && model.id !== first.id)
  return [first, ...fallbacks].map((model) => ({
    ...withKey(settings, model),
    temperature: override?.temperature,
    maxOutputTokens: override?.maxOutputTokens || undefined,
  }))
}

/** Stores the user's list, and forgets the keys that no model in it needs. */
export async function storeModels(
  settings: Settings,
  models: SavedModel[],
  newKeys: Record<string, string> = {},
): Promise<void> {
  const origins = new Set(models.map((model) => originOf(model.baseUrl)))
  const keys = Object.entries({ ...settings.get(apiKeysSetting), ...newKeys })
  const needed = keys.filter(([origin, key]) => key && origins.has(origin))
  await Promise.all([
    settings.set(apiKeysSetting, Object.fromEntries(needed)),
    settings.set(modelsSetting, models),
  ])
}
