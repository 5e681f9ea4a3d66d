import styles from './status.module.css'

export function Spinner(props: { label?: string }) {
  return <span class={styles.spinner} role="img" aria-label={props.label ?? 'Loading'} />
}

/** Fills a panel that is on its way. */
export function Pending(props: { label?: string }) {
  return (
    <div class={styles.empty}>
      <Spinner />
      {props.label}
    </div>
  )
}
