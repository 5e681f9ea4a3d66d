import X from '@lucide/solid/icons/x'
import { createSignal, For } from 'solid-js'
import { messageOf } from '../../fs/text'
import { allowedHostsSetting, originOf } from '../../protocol/sandbox'
import { Button, IconButton } from '../kit/Button'
import { Field, Row, Stack } from '../kit/Field'
import { useProject } from '../project-context'

export default function AllowedHosts() {
  const { settings } = useProject()
  const hosts = () => settings.get(allowedHostsSetting)
  const [written, setWritten] = createSignal('')
  const [error, setError] = createSignal<string>()

  async function change(next: () => string[]): Promise<void> {
    try {
      await settings.set(allowedHostsSetting, next())
      setError(undefined)
      setWritten('')
    } catch (failure) {
      setError(messageOf(failure))
    }
  }

  function add(event: Event): void {
    event.preventDefault()
    void change(() => [...new Set([...hosts(), originOf(written())])])
  }

  return (
    <Stack>
      <p>
        In the embedded engine and its preview, this project's code can reach only the hosts listed here. It
        can send them anything that it can read. WebContainer's network is always open.
      </p>
      <Field
        label="Host"
        hint="A name or an address, such as api.example.com or localhost:3000."
        error={error()}
      >
        <Row>
          <input
            style={{ flex: 1 }}
            value={written()}
            spellcheck="false"
            autocapitalize="none"
            onInput={(event) => setWritten(event.currentTarget.value)}
            onKeyDown={(event) => event.key === 'Enter' && add(event)}
          />
          <Button onClick={add} disabled={!written().trim()}>
            Add host
          </Button>
        </Row>
      </Field>
      <For
        each={hosts()}
        fallback={<small>No host is allowed yet, so the project's code has no network.</small>}
      >
        {(host) => (
          <Row>
            <code style={{ flex: 1 }}>{host}</code>
            <IconButton
              icon={X}
              label={`Remove ${host}`}
              onClick={() => void change(() => hosts().filter((it) => it !== host))}
            />
          </Row>
        )}
      </For>
    </Stack>
  )
}
