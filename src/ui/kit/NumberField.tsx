import { createEffect } from 'solid-js'
import { Field } from './Field'

/** Empty is undefined. */
export function NumberField(props: {
  label: string
  hint?: string
  error?: string
  placeholder?: string
  min: number
  value: number | undefined
  onInput(value: number | undefined): void
}) {
  let input!: HTMLInputElement
  const typed = () => (input.value === '' ? undefined : input.valueAsNumber)
  // Writing back what is being typed would turn "0.0" into "0".
  createEffect(
    () => props.value,
    (value) => {
      if (value !== typed()) input.value = String(value ?? '')
    },
  )
  return (
    <Field label={props.label} hint={props.hint} error={props.error}>
      <input
        ref={input}
        type="number"
        step="any"
        min={props.min}
        placeholder={props.placeholder}
        onInput={() => props.onInput(typed())}
      />
    </Field>
  )
}
