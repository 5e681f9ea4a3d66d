import type { Usage } from '../chat/entry'
import type { ModelConfig, Price } from '../protocol/model'
import { networkOf } from '../protocol/network'
import { presetOf } from '../protocol/presets'

export interface Tariff {
  contextWindow?: number
  /** In US dollars. Undefined where the price is unknown. */
  cost(usage: Usage): number | undefined
}

/** The user's own price comes first, then what the provider billed, then the table. */
export async function loadTariff(config: ModelConfig): Promise<Tariff> {
  const listed = await listedTariff(config)
  const { price } = config
  return {
    contextWindow: listed?.contextWindow,
    cost: (usage) => (price ? costAt(price, usage) : (usage.cost ?? listed?.cost(usage))),
  }
}

function costAt(price: Price, { input, output, cacheRead, cacheWrite }: Usage): number {
  const uncached = Math.max(0, input - cacheRead - cacheWrite)
  const cached = cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input)
  return (uncached * price.input + cached + output * price.output) / 1e6
}

async function listedTariff({ provider, baseUrl, name }: ModelConfig): Promise<Tariff | undefined> {
  const { local, pricedAs } = presetOf(provider)
  const isPublic = networkOf(baseUrl) === 'public'
  // Ollama passes the models with this ending on to its paid service.
  if (local) return isPublic || /[:-]cloud$/.test(name) ? undefined : { cost: () => 0 }
  // A custom server nearby may be a proxy for anything, so a model's name says nothing about its price.
  if (!pricedAs && !isPublic) return undefined

  const { calcPrice, findProvider } = await import('@pydantic/genai-prices')
  const seller = findProvider(pricedAs ? { providerId: pricedAs } : { providerApiUrl: baseUrl })
  const model = seller && calcPrice({}, name, { provider: seller })?.model
  if (!model) return undefined
  return {
    contextWindow: model.context_window,
    cost({ input, output, cacheRead, cacheWrite }) {
      const tokens = {
        input_tokens: Math.max(input, cacheRead + cacheWrite),
        output_tokens: output,
        cache_read_tokens: cacheRead,
        cache_write_tokens: cacheWrite,
      }
      const priced = calcPrice(tokens, name, { provider: seller })
      // The table lists some models with no prices, which it would add up to zero.
      return priced && Object.keys(priced.model_price).length > 0 ? priced.total_price : undefined
    },
  }
}
