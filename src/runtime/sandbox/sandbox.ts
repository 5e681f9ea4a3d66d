import { sandboxUrl } from '../../protocol/headers'
import { link, type Link } from '../../protocol/rpc'

export interface SandboxOptions {
  /** The script to run in the frame: `import program from './name.guest.ts?guest'`. */
  program: string
  /** The origins that it may reach: `settings.get(allowedHostsSetting)`. To change them, open another. */
  hosts: readonly string[]
  /** What it may call. Project code can call it too, with any arguments, so never offer a grant. */
  offer?: object
  /** Where to show the frame, which fills its parent. Left out, it is hidden. */
  show?: { parent: HTMLElement; title: string }
}

/** `close` also removes the frame, which ends all that runs in it. Moving `element` would reload it. */
export interface Sandbox<Api> extends Link<Api> {
  element: HTMLIFrameElement
}

const START_TIMEOUT_MS = 30_000

/**
 * Runs a program in a frame that has an opaque origin, and no network beyond `hosts`. The program starts
 * with `link<HostApi>(sandboxPort, itsOwnApi)`. It can load code from `blob:` and `data:` URLs, and can
 * replace its document with `document.open()`, which keeps both the link and the confinement.
 *
 * The frame sits inside a blank one of ours, since only a parent's policy can stop it navigating away.
 */
export async function openSandbox<Api>(options: SandboxOptions): Promise<Sandbox<Api>> {
  const { program, hosts, offer, show } = options
  const element = document.createElement('iframe')
  element.title = show?.title ?? 'Sandbox'
  element.style.cssText = show ? 'display:block;width:100%;height:100%;border:0' : 'display:none'
  // Not `srcdoc`, where Firefox matches nothing against the `'self'` of the policy that it inherits.
  element.src = 'fence.html'
  await new Promise((loaded) => {
    element.onload = loaded
    ;(show?.parent ?? document.body).append(element)
  })
  try {
    const guest = await loadSandboxPage(element, sandboxUrl(hosts, document.baseURI))
    const { port1, port2 } = new MessageChannel()
    guest.postMessage({ program, policy: networkPolicy(hosts) }, '*', [port2])
    return { ...link<Api>(port1, offer, () => element.remove()), element }
  } catch (error) {
    element.remove()
    throw error
  }
}

const failure = (why: string) => new Error(`The sandbox ${why}, so no code was run. Reload Latch.`)

function loadSandboxPage(fence: HTMLIFrameElement, page: URL): Promise<Window> {
  const inside = fence.contentDocument
  if (!inside) throw failure('did not load')
  // To Firefox, a page that the service worker has added headers to comes from that worker's address.
  const sources = `${page.origin}${page.pathname} ${new URL('service.js', page).href}`
  const policy = { httpEquiv: 'Content-Security-Policy', content: `frame-src ${sources}` }
  inside.head.append(Object.assign(inside.createElement('meta'), policy))
  const frame = Object.assign(inside.createElement('iframe'), { src: page.href, title: fence.title })
  frame.style.cssText = 'display:block;width:100vw;height:100vh;border:0'
  inside.body.append(frame)

  return new Promise((resolve, reject) => {
    const fail = (why: string) => reject(failure(why))
    const timer = setTimeout(fail, START_TIMEOUT_MS, 'did not load')
    fence.contentWindow!.addEventListener('message', ({ source, origin }) => {
      if (source !== frame.contentWindow) return
      clearTimeout(timer)
      if (origin === 'null') resolve(frame.contentWindow!)
      else fail('is not isolated on this host until Latch has been installed for offline use')
    })
  })
}

function networkPolicy(hosts: readonly string[]): string {
  const sources = hosts.flatMap((origin) => [origin, origin.replace('http', 'ws')]).join(' ')
  return `default-src 'unsafe-inline' 'unsafe-eval' blob: data: ${sources}; form-action 'none'`
}
