import Pencil from '@lucide/solid/icons/pencil'
import Plus from '@lucide/solid/icons/plus'
import Trash from '@lucide/solid/icons/trash'
import { createSignal, For, Show } from 'solid-js'
import { gitAuthorSetting, gitRoutesSetting, hostAccess } from '../../protocol/git-settings'
import { useApp } from '../app-context'
import { Button, IconButton } from '../kit/Button'
import { Field, Row, Stack } from '../kit/Field'
import { attempt } from '../kit/toast'
import { forgetHost } from './host-draft'
import { HostDialog } from './HostDialog'
import { ROUTES } from './HostFields'

export default function GitSettings() {
  const { settings } = useApp()
  const author = () => settings.get(gitAuthorSetting)
  const hosts = () => Object.keys(settings.get(gitRoutesSetting)).sort()
  const [editing, setEditing] = createSignal<{ address: string }>()
  const setAuthor = (field: 'name' | 'email', value: string) =>
    void attempt(() => settings.set(gitAuthorSetting, { ...author(), [field]: value.trim() }))

  return (
    <Stack>
      <Field label="Author name" hint="Goes into your commits, unless the repository sets its own.">
        <input
          autocomplete="name"
          placeholder="Latch"
          value={author().name}
          onChange={({ currentTarget }) => setAuthor('name', currentTarget.value)}
        />
      </Field>
      <Field label="Author email">
        <input
          type="email"
          placeholder="latch@localhost"
          value={author().email}
          onChange={({ currentTarget }) => setAuthor('email', currentTarget.value)}
        />
      </Field>
      <Show
        when={hosts().length > 0}
        fallback={<small>Add a host to give it a token or a proxy. Cloning from one adds it too.</small>}
      >
        <table aria-label="Git hosts">
          <thead>
            <tr>
              <th>Host</th>
              <th>Reached</th>
              <th colspan={2}>Token</th>
            </tr>
          </thead>
          <tbody>
            <For each={hosts()}>
              {(host) => (
                <tr>
                  <td>{host}</td>
                  <td>{ROUTES[hostAccess(settings, host).route.via].label}</td>
                  <td>{hostAccess(settings, host).token ? 'Set' : 'None'}</td>
                  <td>
                    <Row>
                      <IconButton
                        size="small"
                        icon={Pencil}
                        label={`Edit ${host}`}
                        onClick={() => setEditing({ address: `https://${host}` })}
                      />
                      <IconButton
                        size="small"
                        icon={Trash}
                        label={`Forget ${host}`}
                        onClick={() => void attempt(() => forgetHost(settings, host))}
                      />
                    </Row>
                  </td>
                </tr>
              )}
            </For>
          </tbody>
        </table>
      </Show>
      <Row>
        <Button icon={Plus} onClick={() => setEditing({ address: '' })}>
          Add a host
        </Button>
      </Row>
      <Show when={editing()} keyed>
        {({ address }) => (
          <HostDialog title="Git host" label="Address" address={address} onClose={() => setEditing()} />
        )}
      </Show>
    </Stack>
  )
}
