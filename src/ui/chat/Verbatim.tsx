import { clipMiddle } from '../../fs/text'
import styles from './ChatPanel.module.css'

const MAX_SHOWN = 100_000

/** Text as it is, in a box that scrolls. With `tail`, the box keeps to its end. */
export function Output(props: { text: string; tail?: boolean }) {
  return (
    <div class={styles.output} data-tail={props.tail} tabindex={0}>
      <pre>{clipMiddle(props.text, MAX_SHOWN)}</pre>
    </div>
  )
}

/** A path or a command that the user is asked to agree to: whole, with invisible characters spelled out. */
export function Exact(props: { text: string }) {
  const spelledOut = () =>
    props.text.replace(/[^\P{C}\n\t]/gu, (hidden) => `\\u{${hidden.codePointAt(0)!.toString(16)}}`)
  return <code class={styles.exact}>{spelledOut()}</code>
}
