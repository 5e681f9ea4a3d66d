import { createEffect, createMemo, createSignal, onCleanup } from 'solid-js'
import { messageOf, plural } from '../../fs/text'
import type { ModelConfig } from '../../protocol/model'
import type { ListedModel, ModelServices } from '../../protocol/model-services'

const IDLE = 'Suggestions come from the provider.'

/** The provider's models. Nothing is fetched until `load`, so a half-typed URL is never contacted. */
export function createSuggestions(services: ModelServices, config: () => ModelConfig) {
  const [list, setList] = createSignal<ListedModel[]>([])
  const [status, setStatus] = createSignal(IDLE)
  let request: AbortController | undefined

  function reset(): void {
    request?.abort()
    request = undefined
    setList([])
    setStatus(IDLE)
  }
  const server = createMemo(() => `${config().provider} ${config().baseUrl} ${config().apiKey}`)
  createEffect(server, reset, { defer: true })
  onCleanup(() => request?.abort())

  async function load(): Promise<void> {
    if (request) return
    const { signal } = (request = new AbortController())
    setStatus('Asking for the list…')
    try {
      const models = await services.list(config(), signal)
      if (signal.aborted) return
      setList(models)
      setStatus(
        models.length > 0
          ? `${plural(models.length, 'model')} to choose from.`
          : 'The server lists none, so type the name.',
      )
    } catch (error) {
      if (signal.aborted) return
      request = undefined
      setStatus(messageOf(error))
    }
  }

  return { list, status, load: () => void load() }
}
