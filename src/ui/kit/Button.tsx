import { Show, splitProps, type Component, type ComponentProps } from 'solid-js'
import { Dynamic } from 'solid-js/web'
import styles from './Button.module.css'

interface ButtonProps extends ComponentProps<'button'> {
  /** `secondary` by default. A screen has at most one `primary`. */
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
  size?: 'small'
  /** A lucide icon, as in `icon={Plus}`. */
  icon?: Component
}

export function Button(props: ButtonProps) {
  const [own, rest] = splitProps(props, ['variant', 'size', 'icon', 'class', 'children'])
  return (
    <button
      type="button"
      class={`${styles.button} ${own.class ?? ''}`}
      data-variant={own.variant ?? 'secondary'}
      data-size={own.size}
      {...rest}
    >
      <Show when={own.icon}>
        <Dynamic component={own.icon} />
      </Show>
      {own.children}
    </button>
  )
}

/** `label` is its accessible name and its tooltip. */
export function IconButton(props: ButtonProps & { icon: Component; label: string }) {
  const [own, rest] = splitProps(props, ['label', 'class'])
  return (
    <Button
      variant="ghost"
      class={`${styles.square} ${own.class ?? ''}`}
      aria-label={own.label}
      title={own.label}
      {...rest}
    />
  )
}
