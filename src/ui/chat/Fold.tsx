import type { JSX } from '@solidjs/web'
import { createSignal, For, Show, type ParentProps } from 'solid-js'
import { Button } from '../kit/Button'
import styles from './ChatPanel.module.css'

/** Its children are not built until it is opened. */
export function Fold(props: ParentProps<{ summary: JSX.Element; open?: boolean; class?: string }>) {
  const [toggledTo, setToggledTo] = createSignal<boolean>()
  return (
    <details
      class={[styles.fold, props.class]}
      open={props.open}
      onToggle={(event) => setToggledTo(event.currentTarget.open)}
    >
      <summary>{props.summary}</summary>
      <Show when={toggledTo() ?? props.open}>{props.children}</Show>
    </details>
  )
}

const PAGE = 50

/** A list that may be very long, a page at a time. */
export function Paged<Item>(props: {
  each: readonly Item[]
  children(item: Item, index: () => number): JSX.Element
}) {
  const [count, setCount] = createSignal(PAGE)
  return (
    <>
      <For each={props.each.slice(0, count())}>{props.children}</For>
      <Show when={props.each.length > count()}>
        <Button size="small" variant="ghost" onClick={() => setCount(count() + 4 * PAGE)}>
          Show more ({(props.each.length - count()).toLocaleString('en')} left)
        </Button>
      </Show>
    </>
  )
}
