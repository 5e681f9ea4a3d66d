import { Failure } from './failure'

// The SDKs add headers about themselves, and a server with a strict allow list refuses the preflight for them.
const SENT_HEADERS = /^(accept|authorization|content-type|anthropic-.*)$/

/** The only way out to a provider. It follows no redirect, since one could lead a key to another origin. */
export async function send(url: RequestInfo | URL, init: RequestInit = {}): Promise<Response> {
  const headers = [...new Headers(init.headers)].filter(([name]) => SENT_HEADERS.test(name))
  const response = await fetch(url, { ...init, headers, redirect: 'manual', credentials: 'omit' }).catch(
    () => {
      init.signal?.throwIfAborted()
      throw new Failure('unreachable', 'The request got no answer.')
    },
  )
  if (response.type === 'opaqueredirect' || (response.status >= 300 && response.status < 400)) {
    throw new Failure('wrong-url', 'It answered with a redirect, which Latch never follows with a key.')
  }
  if (response.ok && response.headers.get('content-type')?.includes('text/html')) {
    throw new Failure('wrong-url', 'It answered with a web page.')
  }
  return response
}

export interface Line {
  fetch: typeof fetch
  signal: AbortSignal
  /** What went wrong below the SDK, which would wrap it or swallow it. */
  failure(): Failure | undefined
  close(): void
}

/** A connection for one streamed request. It is dropped when no byte has come for `stallSeconds`. */
export function openLine(stallSeconds: number, signal: AbortSignal): Line {
  const stall = new AbortController()
  let failure: Failure | undefined
  let heardAt = performance.now()
  let timer = setTimeout(check, stallSeconds * 1000)

  function check(): void {
    const left = heardAt + stallSeconds * 1000 - performance.now()
    if (left > 0) return void (timer = setTimeout(check, left))
    failure = new Failure('stalled', `It sent nothing for ${stallSeconds} s.`)
    stall.abort()
  }

  function watched(response: Response): Response {
    const reader = response.body?.getReader()
    if (!reader) return response
    const body = new ReadableStream({
      async pull(controller) {
        const { done, value } = await reader.read()
        heardAt = performance.now()
        if (done) controller.close()
        else controller.enqueue(value)
      },
      cancel: (reason) => reader.cancel(reason),
    })
    return new Response(body, response)
  }

  return {
    fetch: (url, init) =>
      send(url, init).then(watched, (error: unknown) => {
        if (error instanceof Failure) failure = error
        throw error
      }),
    signal: AbortSignal.any([signal, stall.signal]),
    failure: () => failure,
    close: () => clearTimeout(timer),
  }
}
