import { Show } from 'solid-js'
import styles from './status.module.css'

/** Without `total`, the bar sweeps. */
export function Progress(props: { label: string; done?: number; total?: number }) {
  const percent = () => (props.total ? Math.round((100 * (props.done ?? 0)) / props.total) : undefined)
  return (
    <div class={styles.progress}>
      <span class="truncate">{props.label}</span>
      <Show when={props.total}>
        <small>{percent()}%</small>
      </Show>
      <div class={styles.track} role="progressbar" aria-label={props.label} aria-valuenow={percent()}>
        <div style={{ width: `${percent() ?? 30}%` }} />
      </div>
    </div>
  )
}
