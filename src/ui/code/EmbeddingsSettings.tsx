import { createSignal, Show } from 'solid-js'
import { messageOf } from '../../fs/text'
import {
  embeddingsEndpoint,
  embeddingsKeySetting,
  embeddingsSetting,
  type EmbeddingsEndpoint,
} from '../../protocol/embeddings'
import { originOf } from '../../protocol/model-settings'
import { Button } from '../kit/Button'
import { Field, Row, Stack } from '../kit/Field'
import { Notice } from '../kit/Notice'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'

export default function EmbeddingsSettings(props: {
  tryEndpoint(endpoint: EmbeddingsEndpoint): Promise<void>
}) {
  const { settings } = useProject()
  const saved = () => embeddingsEndpoint(settings)
  const [url, setUrl] = createSignal(saved()?.url ?? '')
  const [model, setModel] = createSignal(saved()?.model ?? '')
  const [typedKey, setTypedKey] = createSignal<string>()
  const [isTrying, setTrying] = createSignal(false)
  const [error, setError] = createSignal<string>()
  const key = () => {
    const secret = settings.get(embeddingsKeySetting)
    return typedKey() ?? (secret && secret.origin === originOf(url()) ? secret.key : '')
  }

  async function turnOn() {
    const origin = originOf(url())
    if (!origin) return setError('The URL must start with http:// or https://.')
    const endpoint = { url: url().replace(/(\/embeddings)?\/*$/, ''), model: model().trim() }
    const secret = key().trim()
    setError(undefined)
    setTrying(true)
    try {
      await props.tryEndpoint({ ...endpoint, key: secret })
      await settings.set(embeddingsKeySetting, secret ? { origin, key: secret } : undefined)
      await settings.set(embeddingsSetting, endpoint)
      setTypedKey(undefined)
    } catch (failure) {
      setError(messageOf(failure))
    } finally {
      setTrying(false)
    }
  }

  async function turnOff() {
    await settings.set(embeddingsSetting, undefined)
    await settings.set(embeddingsKeySetting, undefined)
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        void turnOn()
      }}
    >
      <Stack>
        <Notice>
          <Show
            when={saved()}
            fallback="Code search goes by keywords and related words, on this device. With an embeddings endpoint it goes by meaning too."
          >
            {(endpoint) => `Code search goes by keywords and by meaning, with ${endpoint().model}.`}
          </Show>
        </Notice>
        <Field
          label="Embeddings URL"
          hint="An OpenAI-compatible server. It is sent your messages and the source of each project that you chat in, without secret files."
        >
          <input
            required
            spellcheck="false"
            placeholder="http://localhost:11434/v1"
            value={url()}
            onInput={(event) => setUrl(event.currentTarget.value.trim())}
          />
        </Field>
        <Field label="Embeddings model">
          <input
            required
            spellcheck="false"
            placeholder="nomic-embed-text"
            value={model()}
            onInput={(event) => setModel(event.currentTarget.value)}
          />
        </Field>
        <Field label="Embeddings key" hint="Sent to that server alone. A local one needs none.">
          <input
            type="password"
            autocomplete="off"
            value={key()}
            onInput={(event) => setTypedKey(event.currentTarget.value)}
          />
        </Field>
        <Show when={error()}>
          <Notice tone="danger">{error()}</Notice>
        </Show>
        <Row>
          <Button type="submit" disabled={isTrying()}>
            {isTrying() ? 'Testing…' : 'Test and use'}
          </Button>
          <Show when={saved()}>
            <Button variant="ghost" onClick={() => void attempt(turnOff)}>
              Stop using embeddings
            </Button>
          </Show>
        </Row>
      </Stack>
    </form>
  )
}
