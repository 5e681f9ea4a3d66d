import { dynamic, type ComponentProps } from '@solidjs/web'
import { omit, type Component } from 'solid-js'
import styles from './Button.module.css'

interface ButtonProps extends ComponentProps<'button'> {
  /** `secondary` by default. A screen has at most one `primary`. */
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
  size?: 'small'
  /** A lucide icon, as in `icon={Plus}`. */
  icon?: Component
}

export function Button(props: ButtonProps) {
  const rest = omit(props, 'variant', 'size', 'icon', 'class', 'children')
  const Icon = dynamic(() => props.icon)
  return (
    <button
      type="button"
      class={[styles.button, props.class]}
      data-variant={props.variant ?? 'secondary'}
      data-size={props.size}
      {...rest}
    >
      <Icon />
      {props.children}
    </button>
  )
}

/** `label` is its accessible name and its tooltip. */
export function IconButton(props: ButtonProps & { icon: Component; label: string }) {
  const rest = omit(props, 'label', 'class')
  return (
    <Button
      variant="ghost"
      class={[styles.square, props.class]}
      aria-label={props.label}
      title={props.label}
      {...rest}
    />
  )
}
