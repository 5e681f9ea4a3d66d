import ChevronRight from '@lucide/solid/icons/chevron-right'
import type { JSX } from '@solidjs/web'
import { createSignal, Show, type ParentProps } from 'solid-js'
import { Exact } from '../chat/Verbatim'
import styles from './review.module.css'

/** A file with something to decide about it. Its children are not built until it is unfolded. */
export function FileCard(props: ParentProps<{ path: string; action: JSX.Element; open?: boolean }>) {
  const [toggledTo, setToggledTo] = createSignal<boolean>()
  const isOpen = () => toggledTo() ?? props.open
  return (
    <div class={styles.file} role="group" aria-label={props.path}>
      <header>
        <button
          type="button"
          class={styles.name}
          aria-expanded={isOpen() ? 'true' : 'false'}
          onClick={() => setToggledTo(!isOpen())}
        >
          <ChevronRight />
          <Exact text={props.path} />
        </button>
        {props.action}
      </header>
      <Show when={isOpen()}>
        <div class={styles.content}>{props.children}</div>
      </Show>
    </div>
  )
}
