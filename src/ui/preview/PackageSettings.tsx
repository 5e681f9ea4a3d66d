import { createSignal } from 'solid-js'
import { registrySetting } from '../../protocol/packages'
import { Field, Stack } from '../kit/Field'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'

export default function PackageSettings(props: { usual: string }) {
  const { settings } = useProject()
  const [error, setError] = createSignal<string>()

  function save(written: string): void {
    const { success, data } = registrySetting.schema.safeParse(written.trim() || undefined)
    setError(
      success ? undefined : 'Write an address that starts with https:// or http://, or leave it empty.',
    )
    if (success) void attempt(() => settings.set(registrySetting, data))
  }

  return (
    <Stack>
      <Field
        label="Package registry"
        hint="The only host that npm install contacts in the embedded engine. It must allow cross-origin reads."
        error={error()}
      >
        <input
          type="url"
          placeholder={props.usual}
          value={settings.get(registrySetting) ?? ''}
          onChange={(event) => save(event.currentTarget.value)}
        />
      </Field>
      <p>
        Downloads are kept on this device, so that any project can install them again offline. The Storage
        section clears them.
      </p>
    </Stack>
  )
}
