import Info from '@lucide/solid/icons/info'
import TriangleAlert from '@lucide/solid/icons/triangle-exclamation-point'
import type { JSX } from '@solidjs/web'
import type { ParentProps } from 'solid-js'
import styles from './status.module.css'

/** A message in place. As a `banner`, it runs from edge to edge at the top of a panel. */
export function Notice(
  props: ParentProps<{ tone?: 'warning' | 'danger'; banner?: boolean; action?: JSX.Element }>,
) {
  return (
    <div
      class={styles.notice}
      data-tone={props.tone}
      data-banner={props.banner}
      role={props.tone === 'danger' ? 'alert' : 'status'}
    >
      {props.tone ? <TriangleAlert /> : <Info />}
      <div>{props.children}</div>
      {props.action}
    </div>
  )
}
