import { createSignal } from 'solid-js'
import { advisoryServerSetting, OSV_URL } from '../../protocol/audit'
import { useApp } from '../app-context'
import { Field } from '../kit/Field'
import { attempt } from '../kit/toast'

export default function AdvisorySettings() {
  const { settings } = useApp()
  const [isValid, setValid] = createSignal(true)

  function save(written: string): void {
    const { success, data } = advisoryServerSetting.schema.safeParse(written.trim() || undefined)
    if (setValid(success)) void attempt(() => settings.set(advisoryServerSetting, data))
  }

  return (
    <Field
      label="Advisory server"
      hint="Assess sends it the names and versions of a project's packages, once you have agreed. Leave it empty for OSV, or name a mirror of its API that allows cross-origin requests."
      error={isValid() ? undefined : 'Write an address that starts with https:// or http://.'}
    >
      <input
        type="url"
        placeholder={OSV_URL}
        value={settings.get(advisoryServerSetting) ?? ''}
        onChange={(event) => save(event.currentTarget.value)}
      />
    </Field>
  )
}
