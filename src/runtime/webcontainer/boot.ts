import { configureAPIKey, WebContainer } from '@webcontainer/api'
import { messageOf } from '../../fs/text'

/** `WebContainer.boot` has no timeout of its own. */
const BOOT_SECONDS = 8

/** The client library reads this global too. */
const hostUrl = (): string =>
  (globalThis as { WEBCONTAINER_API_IFRAME_URL?: string }).WEBCONTAINER_API_IFRAME_URL ??
  'https://stackblitz.com'

/** A page has one container, so a boot that outlasts its deadline is kept for the next attempt. */
let booting: Promise<WebContainer> | undefined
let hasBooted = false

/** Rejects with a few words for the status bar. The caller tears the container down. */
export async function bootContainer(apiKey: string, onContact: (url: string) => void): Promise<WebContainer> {
  if (!navigator.onLine) throw new Error('WebContainer does not work offline')
  const deadline = AbortSignal.timeout(BOOT_SECONDS * 1000)
  const late = new Error(`WebContainer did not start within ${BOOT_SECONDS} seconds`)

  // A frame that fails to load leaves the library waiting until the page is reloaded, so look first.
  onContact(hostUrl())
  const probe = { method: 'HEAD', mode: 'no-cors', credentials: 'omit', signal: deadline } as const
  await fetch(new URL('/headless', hostUrl()), probe).catch(() => {
    throw deadline.aborted ? late : new Error("WebContainer's host cannot be reached")
  })

  if (apiKey && !hasBooted) configureAPIKey(apiKey)
  hasBooted = true
  booting ??= WebContainer.boot({ coep: 'credentialless', workdirName: 'project' }).catch(
    (error: unknown) => {
      booting = undefined
      throw new Error(`WebContainer failed to start: ${messageOf(error)}`)
    },
  )
  const container = await Promise.race([
    booting,
    new Promise<never>((_, reject) => deadline.addEventListener('abort', () => reject(late))),
  ])
  booting = undefined
  return container
}
