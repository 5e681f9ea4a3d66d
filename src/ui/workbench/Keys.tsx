import { For } from 'solid-js'
import styles from './Palette.module.css'
import { keyCaps } from './shortcut'

export function Keys(props: { shortcut: string }) {
  return (
    <span class={styles.keys}>
      <For each={keyCaps(props.shortcut)}>{(cap) => <kbd>{cap}</kbd>}</For>
    </span>
  )
}
