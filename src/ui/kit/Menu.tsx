import Ellipsis from '@lucide/solid/icons/ellipsis'
import { dynamic, type JSX } from '@solidjs/web'
import { createSignal, For, onSettled, Show, type Component } from 'solid-js'
import { Button, IconButton } from './Button'
import styles from './Menu.module.css'
import { attempt } from './toast'

export interface MenuItem {
  label: string
  icon?: Component
  /** Dim text at the right, such as a shortcut. */
  detail?: string
  danger?: boolean
  disabled?: boolean
  /** A failure is shown as a toast. */
  run(): unknown
}

const MARGIN = 8

/** A menu at a point of the viewport, open for as long as it is rendered. */
export function MenuPopup(props: {
  label: string
  items: readonly MenuItem[]
  at: { x: number; y: number }
  /** The button that opened it, so that a press on that button does not count as one outside. */
  source?: HTMLElement
  onClose(): void
}) {
  let menu!: HTMLDivElement
  const enabled = () => [...menu.querySelectorAll<HTMLElement>('button:enabled')]

  onSettled(() => {
    menu.showPopover({ source: props.source })
    const within = (start: number, room: number) => `${Math.max(MARGIN, Math.min(start, room - MARGIN))}px`
    menu.style.left = within(props.at.x, innerWidth - menu.offsetWidth)
    menu.style.top = within(props.at.y, innerHeight - menu.offsetHeight)
    enabled()[0]?.focus()
  })

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation()
    if (event.key === 'Tab') return menu.hidePopover()
    const items = enabled()
    const at = items.indexOf(event.target as HTMLElement)
    const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key]
    if (next === undefined) return
    event.preventDefault()
    items.at(next)?.focus()
  }

  return (
    <div
      ref={menu}
      class={styles.menu}
      popover="auto"
      role="menu"
      aria-label={props.label}
      onKeyDown={onKeyDown}
      onToggle={(event) => event.newState === 'closed' && props.onClose()}
    >
      <For each={props.items}>
        {(item) => {
          const Icon = dynamic(() => item.icon)
          return (
            <button
              type="button"
              class={styles.item}
              role="menuitem"
              tabindex={-1}
              disabled={item.disabled}
              data-danger={item.danger}
              onPointerMove={(event) => event.currentTarget.focus()}
              onClick={() => {
                menu.hidePopover()
                void attempt(item.run)
              }}
            >
              <Icon />
              <span class="truncate">{item.label}</span>
              <Show when={item.detail}>
                <small aria-hidden="true">{item.detail}</small>
              </Show>
            </button>
          )
        }}
      </For>
    </div>
  )
}

/** A button that opens a menu. Without children it is an icon button, by default three dots. */
export function Menu(props: {
  label: string
  items: readonly MenuItem[]
  icon?: Component
  size?: 'small'
  class?: string
  children?: JSX.Element
}) {
  const [source, setSource] = createSignal<HTMLElement>()
  const Trigger = 'children' in props ? Button : IconButton
  const below = (box: DOMRect) => ({ x: box.left, y: box.bottom + 4 })
  return (
    <>
      <Trigger
        variant="ghost"
        size={props.size}
        class={props.class}
        icon={props.icon ?? ('children' in props ? undefined! : Ellipsis)}
        label={props.label}
        aria-label={props.label}
        aria-haspopup="menu"
        aria-expanded={source() ? 'true' : 'false'}
        onClick={(event) => setSource(source() ? undefined : event.currentTarget)}
      >
        {props.children}
      </Trigger>
      <Show when={source()}>
        {(button) => (
          <MenuPopup
            label={props.label}
            items={props.items}
            at={below(button().getBoundingClientRect())}
            source={button()}
            onClose={() => setSource()}
          />
        )}
      </Show>
    </>
  )
}
