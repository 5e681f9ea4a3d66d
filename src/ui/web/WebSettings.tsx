import { createSignal, Show, untrack } from 'solid-js'
import { originOf } from '../../protocol/sandbox'
import { localOriginsSetting, searchServiceSetting, TAVILY_URL } from '../../protocol/web'
import { Button } from '../kit/Button'
import { Field, Row, Stack } from '../kit/Field'
import { Notice } from '../kit/Notice'
import { attempt, toast } from '../kit/toast'
import { useProject } from '../project-context'
import { Form } from '../kit/Form'

export default function WebSettings() {
  return (
    <Stack>
      <SearchService />
      <hr />
      <LocalOrigins />
    </Stack>
  )
}

function SearchService() {
  const { settings } = useProject()
  const saved = () => settings.get(searchServiceSetting)
  const [url, setUrl] = createSignal(untrack(saved)?.url ?? TAVILY_URL)
  const [typedKey, setTypedKey] = createSignal<string>()
  const address = () => url().replace(/(\/search)?\/*$/, '')
  // A saved key does not follow the address to another server.
  const key = () => typedKey() ?? (saved()?.url === address() ? saved()!.key : '')

  async function save() {
    if (!/^https?:\/\//i.test(url())) throw new Error('The address must start with https:// or http://.')
    await settings.set(searchServiceSetting, { url: address(), key: key() })
    setTypedKey(undefined)
  }

  return (
    <Form submit={save}>
      <Notice>
        {saved()
          ? 'The agent can search the web, and read pages that browsers are kept from.'
          : 'The agent can read pages that allow browsers to. With a Tavily key it can also search, and read the rest.'}
      </Notice>
      <Field label="Search key" hint="From tavily.com. It is sent to the search service alone.">
        <input
          required
          type="password"
          autocomplete="off"
          value={key()}
          onInput={(event) => setTypedKey(event.currentTarget.value.trim())}
        />
      </Field>
      <Field label="Search service" hint="Tavily, or a server with the same API.">
        <input
          required
          type="url"
          value={url()}
          onInput={(event) => setUrl(event.currentTarget.value.trim())}
        />
      </Field>
      <Row>
        <Button type="submit">Use this key</Button>
        <Show when={saved()}>
          <Button
            variant="ghost"
            onClick={() => void attempt(() => settings.set(searchServiceSetting, undefined))}
          >
            Forget the key
          </Button>
        </Show>
      </Row>
    </Form>
  )
}

function LocalOrigins() {
  const { settings } = useProject()
  let written!: HTMLTextAreaElement

  async function save() {
    const origins = [...new Set(written.value.match(/[^\s,]+/g)?.map(originOf))]
    await settings.set(localOriginsSetting, origins)
    written.value = origins.join('\n')
    toast('Saved the local addresses.')
  }

  return (
    <Form submit={save}>
      <Field
        label="Local addresses"
        hint="Pages on your own machine or network are refused unless listed here, one address a line."
      >
        <textarea
          ref={written}
          rows={3}
          spellcheck="false"
          placeholder="http://localhost:3000"
          value={settings.get(localOriginsSetting).join('\n')}
        />
      </Field>
      <Row>
        <Button type="submit">Use these addresses</Button>
      </Row>
    </Form>
  )
}
