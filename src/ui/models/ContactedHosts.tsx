import { For, Show } from 'solid-js'
import { contactedSetting } from '../../protocol/settings'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Row, Stack } from '../kit/Field'
import { attempt } from '../kit/toast'
import styles from './models.module.css'

export function ContactedHosts() {
  const { settings } = useApp()
  const hosts = () => Object.entries(settings.get(contactedSetting)).sort(([, a], [, b]) => b.at - a.at)
  return (
    <Stack>
      <p>
        Latch has no server and no telemetry. Apart from {location.host}, where it was loaded from, it has
        sent requests to these hosts. Requests that a project's own code makes are not listed.
      </p>
      <Show when={hosts().length > 0} fallback={<small>None so far.</small>}>
        <table class={styles.hosts}>
          <thead>
            <tr>
              <For each={['Host', 'For', 'Last']}>{(it) => <th scope="col">{it}</th>}</For>
            </tr>
          </thead>
          <tbody>
            <For each={hosts()}>
              {([origin, { purpose, at }]) => (
                <tr>
                  <td>{origin}</td>
                  <td>{purpose}</td>
                  <td>
                    {new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
                  </td>
                </tr>
              )}
            </For>
          </tbody>
        </table>
        <Row>
          <Button onClick={() => void attempt(() => settings.set(contactedSetting, {}))}>
            Clear the list
          </Button>
        </Row>
      </Show>
    </Stack>
  )
}
