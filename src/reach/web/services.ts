import { isLocal } from '../../protocol/network'
import type { Remote } from '../../protocol/rpc'
import type { Settings } from '../../protocol/setting'
import { DisposableThread } from '../../protocol/thread'
import type { TurnScope } from '../../protocol/turn'
import {
  webSettings,
  type PageRequest,
  type WebSearchService,
  type WebService,
  type WebWorker,
} from '../../protocol/web'
import { pageAddress } from '../address'

const TIME_LIMIT_MS = 45_000

export interface WebEnvironment {
  settings: Settings
  startWorker(): Worker
  contacted(url: string, purpose: string): void
}

/** The web as one turn reaches it. The search key stays out of the agent's thread. */
export function webServices(turn: TurnScope, environment: WebEnvironment): WebService & WebSearchService {
  const thread = new DisposableThread<WebWorker>(() => environment.startWorker())
  turn.signal.addEventListener('abort', () => thread.dispose())

  async function timed<Result>(job: (worker: Remote<WebWorker>) => Promise<Result>): Promise<Result> {
    const timeout = AbortSignal.timeout(TIME_LIMIT_MS)
    return thread.run(job, AbortSignal.any([turn.signal, timeout])).catch((cause: unknown) => {
      throw timeout.aborted
        ? new Error(`There was no answer in ${TIME_LIMIT_MS / 1000} seconds.`, { cause })
        : cause
    })
  }

  function requestFor(written: string): PageRequest {
    const { search, localOrigins } = webSettings(environment.settings)
    const url = pageAddress(written, localOrigins)
    // An address on the user's own network is not for a third party to see.
    return { url: url.href, fallback: isLocal(url) ? undefined : search }
  }

  function searchService() {
    const { search } = webSettings(environment.settings)
    if (!search) throw new Error('The user has switched web search off.')
    return search
  }

  return {
    check(written) {
      const { url, fallback } = requestFor(written)
      return { url, through: fallback && new URL(fallback.url).host }
    },
    read(written, offset, length) {
      const page = requestFor(written)
      return timed((worker) =>
        worker.read(page, offset, length, (url) => environment.contacted(url, 'Web page')),
      )
    },
    endpoint: () => `${searchService().url}/search`,
    search(query) {
      const service = searchService()
      environment.contacted(service.url, 'Web search')
      return timed((worker) => worker.search(service, query))
    },
  }
}
