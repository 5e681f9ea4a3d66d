// What this thread has learnt about context windows. It outlasts a turn, so that the next starts out knowing.
import type { ModelConfig } from '../protocol/model'
import { presetOf } from '../protocol/presets'
import { loadedWindow } from './catalog'
import { loadTariff } from './prices'

const listed = new Map<string, number | undefined>()
const loaded = new Map<string, number | undefined>()

const LOOKUP_MS = 2000

const keyOf = ({ provider, baseUrl, name }: ModelConfig): string => `${provider} ${baseUrl} ${name}`

/** A local server's word comes first, since it may have been restarted since the user's setting was made. */
export const knownWindow = (config: ModelConfig): number | undefined =>
  loaded.get(keyOf(config)) ?? config.contextWindow ?? listed.get(keyOf(config))

/** From the price table. It makes no request to the provider. */
export async function learnListedWindow(config: ModelConfig): Promise<void> {
  const tariff = await loadTariff(config).catch(() => undefined)
  listed.set(keyOf(config), tariff?.contextWindow)
}

/** From the table, and from a local server. It never rejects. */
export async function learnWindow(config: ModelConfig, signal?: AbortSignal): Promise<void> {
  await learnListedWindow(config)
  if (!presetOf(config.provider).local) return
  const limit = AbortSignal.any([AbortSignal.timeout(LOOKUP_MS), ...(signal ? [signal] : [])])
  loaded.set(keyOf(config), await loadedWindow(config, limit))
}
