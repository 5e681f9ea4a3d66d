import X from '@lucide/solid/icons/x'
import type { JSX } from '@solidjs/web'
import { createEffect, For, Show } from 'solid-js'
import styles from './Tabs.module.css'

const MIDDLE_BUTTON = 1

/** A strip of tabs. The arrow keys move between them, and with `onClose`, Delete closes one. */
export function Tabs<Item>(props: {
  label: string
  items: readonly Item[]
  selected: Item | undefined
  onSelect(item: Item): void
  onClose?(item: Item): void
  tooltip?(item: Item): string
  children: (item: Item) => JSX.Element
}) {
  let list!: HTMLDivElement
  const selectedIndex = () => props.items.indexOf(props.selected!)
  const tabAt = (index: number) => list.children[index] as HTMLElement | undefined
  createEffect(selectedIndex, (index) => {
    tabAt(index)?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  })

  function onKeyDown(event: KeyboardEvent, index: number) {
    const count = props.items.length
    if (event.key === 'Delete' && props.onClose) {
      tabAt(index + 1 < count ? index + 1 : index - 1)?.focus()
      return props.onClose(props.items[index]!)
    }
    const next = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key]
    if (next === undefined) return
    event.preventDefault()
    tabAt((next + count) % count)?.focus()
  }

  return (
    <div ref={list} class={styles.tabs} role="tablist" aria-label={props.label}>
      <For each={props.items}>
        {(item, index) => (
          <button
            type="button"
            class={styles.tab}
            role="tab"
            title={props.tooltip?.(item)}
            aria-selected={item === props.selected ? 'true' : 'false'}
            tabindex={index() === Math.max(0, selectedIndex()) ? 0 : -1}
            onClick={() => props.onSelect(item)}
            onAuxClick={(event) => event.button === MIDDLE_BUTTON && props.onClose?.(item)}
            onKeyDown={(event) => onKeyDown(event, index())}
          >
            {props.children(item)}
            <Show when={props.onClose}>
              <span
                class={styles.close}
                aria-hidden="true"
                title="Close (Delete)"
                onClick={(event) => {
                  event.stopPropagation()
                  props.onClose?.(item)
                }}
              >
                <X />
              </span>
            </Show>
          </button>
        )}
      </For>
    </div>
  )
}
