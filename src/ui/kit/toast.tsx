import TriangleAlert from '@lucide/solid/icons/triangle-exclamation-point'
import X from '@lucide/solid/icons/x'
import { Portal } from '@solidjs/web'
import { createEffect, createSignal, For, Show } from 'solid-js'
import { messageOf } from '../../fs/text'
import { Button, IconButton } from './Button'
import { topLayer } from './Dialog'
import styles from './toast.module.css'

interface Toast {
  message: string
  /** A failure stays until it is dismissed. */
  tone?: 'danger'
  action?: { label: string; run(): unknown }
}

const SHOWN_MS = 8000
const AT_ONCE = 3

// What is being disposed of may have something to say.
const [toasts, setToasts] = createSignal<Toast[]>([], { ownedWrite: true })

const dismiss = (gone: Toast) => setToasts((all) => all.filter((it) => it !== gone))

export function toast(message: string, options: Omit<Toast, 'message'> = {}): void {
  const added = { message, ...options }
  setToasts((all) => [...all.filter((it) => it.message !== message), added].slice(-AT_ONCE))
  if (!options.tone) setTimeout(() => dismiss(added), SHOWN_MS)
}

/** Runs what the user asked for, and shows why if it fails. Never rejects. A cancellation is no failure. */
export async function attempt<Result>(action: () => Result): Promise<Awaited<Result> | undefined> {
  try {
    return await action()
  } catch (error) {
    if (!(error instanceof Error && error.name === 'AbortError')) toast(messageOf(error), { tone: 'danger' })
    return undefined
  }
}

export function Toasts() {
  let host!: HTMLDivElement
  // Moving to another layer closes a popover.
  createEffect(
    () => ({ layer: topLayer(), hasToasts: toasts().length > 0 }),
    ({ layer, hasToasts }) => {
      if (layer.isConnected) host.togglePopover(hasToasts)
    },
  )
  return (
    <Portal mount={topLayer()}>
      <div ref={host} class={styles.toasts} popover="manual">
        <For each={toasts()}>
          {(shown) => (
            <div class={styles.toast} role={shown.tone ? 'alert' : 'status'}>
              <Show when={shown.tone}>
                <TriangleAlert />
              </Show>
              <p>{shown.message}</p>
              <Show when={shown.action}>
                {(action) => (
                  <Button
                    size="small"
                    onClick={() => {
                      void attempt(action().run)
                      dismiss(shown)
                    }}
                  >
                    {action().label}
                  </Button>
                )}
              </Show>
              <IconButton icon={X} label="Dismiss" size="small" onClick={() => dismiss(shown)} />
            </div>
          )}
        </For>
      </div>
    </Portal>
  )
}
