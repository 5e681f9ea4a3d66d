import { createStore, onSettled } from 'solid-js'
import { mcpCredentialsSetting, type McpServer, type McpServerDraft } from '../../protocol/mcp'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Field, Row } from '../kit/Field'
import { Form } from '../kit/Form'

export function ServerForm(props: {
  server: McpServer | undefined
  submit(draft: McpServerDraft, id: string | undefined): Promise<void>
  onCancel(): void
}) {
  const { settings } = useApp()
  const [typed, setTyped] = createStore<Partial<McpServerDraft>>({})
  let first!: HTMLInputElement
  onSettled(() => first.focus())

  function draft(): McpServerDraft {
    const { id = '', name = '', url = '' } = props.server ?? {}
    const stored = settings.get(mcpCredentialsSetting)[id]
    // Saved secrets do not follow the address to another server.
    const isSameServer = stored && new URL(stored.url).origin === URL.parse(typed.url ?? url)?.origin
    const headers = Object.entries(isSameServer ? stored.headers : {})
    const bearer = headers.find(
      ([header, value]) => header === 'Authorization' && value.startsWith('Bearer '),
    )
    const lines = headers.filter((header) => header !== bearer).map((header) => header.join(': '))
    return {
      name,
      url,
      token: bearer?.[1].slice('Bearer '.length) ?? '',
      headers: lines.join('\n'),
      ...typed,
    }
  }

  const bound = (field: keyof McpServerDraft) => ({
    spellcheck: 'false' as const,
    get value() {
      return draft()[field]
    },
    onInput: (event: { currentTarget: { value: string } }) =>
      setTyped((fields) => void (fields[field] = event.currentTarget.value)),
  })

  return (
    <Form submit={() => props.submit(draft(), props.server?.id)}>
      <Field label="Server name" hint="Its tools are named after it.">
        <input ref={first} required placeholder="docs" {...bound('name')} />
      </Field>
      <Field
        label="Server address"
        hint="A Streamable HTTP endpoint that allows this page (CORS). Backups include it, so put keys below."
      >
        <input required placeholder="https://example.com/mcp" {...bound('url')} />
      </Field>
      <Field label="Bearer token" hint="Leave it empty if the server is open, or has you sign in.">
        <input type="password" autocomplete="off" {...bound('token')} />
      </Field>
      <Field label="Headers" hint="Optional, one a line. Like the token, they are sent to this server alone.">
        <textarea rows={2} placeholder="X-Api-Key: …" {...bound('headers')} />
      </Field>
      <Row>
        <Button type="submit" variant="primary">
          Connect
        </Button>
        <Button onClick={() => props.onCancel()}>Cancel</Button>
      </Row>
    </Form>
  )
}
