import { useApp } from '../app-context'
import styles from './ChatPanel.module.css'
import { ModeLabel } from './ModeLabel'

/** Keeps the choice on screen while the chat is not. */
export function ModeStatus() {
  const { mode } = useApp()
  return (
    <span class={styles.status} title="The chosen mode">
      <ModeLabel choice={mode.choice()} />
      {mode.yolo() && 'with yolo'}
    </span>
  )
}
