import { Field } from '../kit/Field'

export function AddressField(props: {
  label: string
  value: string
  error: string | undefined
  onInput(value: string): void
}) {
  return (
    <Field label={props.label} error={props.error}>
      <input
        autofocus
        required
        inputmode="url"
        autocapitalize="off"
        spellcheck="false"
        placeholder="https://github.com/owner/name"
        value={props.value}
        onInput={({ currentTarget }) => props.onInput(currentTarget.value)}
      />
    </Field>
  )
}
