import { onCleanup } from 'solid-js'

type Events = WindowEventMap & { visibilitychange: Event }

/** Listens on the window for as long as the calling component lives. */
export function listen<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void {
  addEventListener(type, listener as EventListener)
  onCleanup(() => removeEventListener(type, listener as EventListener))
}
