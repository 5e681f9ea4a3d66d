import { createSignal } from 'solid-js'
import type { Setting } from '../../protocol/setting'
import { useApp } from '../app-context'
import { Field } from '../kit/Field'
import { attempt } from '../kit/toast'

/** The address of a server, saved on leaving the field. Left empty, it is the `usual` one. */
export function AddressSetting(props: {
  setting: Setting<string | undefined>
  label: string
  hint: string
  usual: string
}) {
  const { settings } = useApp()
  const [isValid, setValid] = createSignal(true)

  function save(written: string): void {
    const { success, data } = props.setting.schema.safeParse(written.trim() || undefined)
    if (setValid(success)) void attempt(() => settings.set(props.setting, data))
  }

  return (
    <Field
      label={props.label}
      hint={props.hint}
      error={
        isValid() ? undefined : 'Write an address that starts with https:// or http://, or leave it empty.'
      }
    >
      <input
        type="url"
        placeholder={props.usual}
        value={settings.get(props.setting) ?? ''}
        onChange={(event) => save(event.currentTarget.value)}
      />
    </Field>
  )
}
