import { createSignal } from 'solid-js'
import { TURN_LOCK } from '../protocol/turn'

const CHECK_EVERY_MS = 60 * 60 * 1000

/**
 * Installs the app for offline use. Returns a getter for the function that moves to a new version, which
 * is undefined until one is waiting.
 */
export function installApp(beforeReload: () => Promise<void>): () => (() => void) | undefined {
  const [apply, setApply] = createSignal<() => void>()
  const reload = () => beforeReload().then(() => location.reload())

  async function register(): Promise<void> {
    const { Workbox } = await import('workbox-window')
    const workbox = new Workbox('./service.js')
    let isControlled = navigator.serviceWorker.controller !== null

    // A new version drops the old one's files, so it waits for the turns of every tab.
    const takeOver = () =>
      navigator.locks.request(TURN_LOCK, async () => {
        const controlling = new Promise((done) => workbox.addEventListener('controlling', done))
        workbox.messageSkipWaiting()
        await controlling
        await reload()
      })
    workbox.addEventListener('waiting', () => setApply(() => () => void takeOver()))
    workbox.addEventListener('controlling', () => {
      if (isControlled) setApply(() => () => void reload())
      isControlled = true
    })
    await workbox.register()
    setInterval(() => void workbox.update().catch(() => {}), CHECK_EVERY_MS)
  }

  // Without a service worker, as in some private windows, the app still works online.
  if (import.meta.env.PROD && 'serviceWorker' in navigator) register().catch(() => {})
  return apply
}
