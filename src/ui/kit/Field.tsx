import type { JSX } from '@solidjs/web'
import { createEffect, createUniqueId, Show, type ParentProps } from 'solid-js'
import styles from './Field.module.css'

/** Labels and describes the first input, select or textarea among its children. */
export function Field(props: ParentProps<{ label: string; hint?: JSX.Element; error?: string }>) {
  let field!: HTMLDivElement
  let label!: HTMLLabelElement
  const id = createUniqueId()
  createEffect(
    () => props.error,
    (error) => {
      const control = field.querySelector('input, select, textarea')
      if (!control) return
      label.htmlFor = control.id ||= id
      control.setAttribute('aria-describedby', `${id}-hint ${id}-error`)
      control.ariaInvalid = error ? 'true' : null
    },
  )
  return (
    <div ref={field} class={styles.field}>
      <label ref={label}>{props.label}</label>
      {props.children}
      <Show when={props.hint}>{(hint) => <small id={`${id}-hint`}>{hint()}</small>}</Show>
      <Show when={props.error}>
        <small id={`${id}-error`} class={styles.error} role="alert">
          {props.error}
        </small>
      </Show>
    </div>
  )
}

export function Checkbox(props: {
  label: string
  hint?: string
  checked: boolean
  disabled?: boolean
  onChange(checked: boolean): void
}) {
  const id = createUniqueId()
  return (
    <div class={styles.checkbox}>
      <input
        id={id}
        type="checkbox"
        checked={props.checked}
        disabled={props.disabled}
        aria-describedby={props.hint && `${id}-hint`}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <label for={id}>{props.label}</label>
      <Show when={props.hint}>
        <small id={`${id}-hint`}>{props.hint}</small>
      </Show>
    </div>
  )
}

/** Fields, one under another. */
export function Stack(props: ParentProps) {
  return <div class={styles.stack}>{props.children}</div>
}

/** Controls side by side. */
export function Row(props: ParentProps) {
  return <div class={styles.row}>{props.children}</div>
}
