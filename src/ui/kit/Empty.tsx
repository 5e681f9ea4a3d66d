import type { Component, JSX, ParentProps } from 'solid-js'
import { Dynamic } from 'solid-js/web'
import styles from './status.module.css'

/** Fills a panel that has nothing to show. Its children say what to do next. */
export function Empty(props: ParentProps<{ title: string; icon?: Component; action?: JSX.Element }>) {
  return (
    <div class={styles.empty}>
      <Dynamic component={props.icon} />
      <strong>{props.title}</strong>
      <div>{props.children}</div>
      {props.action}
    </div>
  )
}
