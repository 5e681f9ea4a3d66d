import { dynamic, type JSX } from '@solidjs/web'
import type { Component, ParentProps } from 'solid-js'
import styles from './status.module.css'

/** Fills a panel that has nothing to show. Its children say what to do next. */
export function Empty(props: ParentProps<{ title: string; icon?: Component; action?: JSX.Element }>) {
  const Icon = dynamic(() => props.icon)
  return (
    <div class={styles.empty}>
      <Icon />
      <strong>{props.title}</strong>
      <div>{props.children}</div>
      {props.action}
    </div>
  )
}
