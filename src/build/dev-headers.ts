import type { Plugin } from 'vite'
import { headersFor } from '../protocol/headers.ts'

/** The dev server has no service worker to isolate the page and the sandbox. */
export function devHeaders(): Plugin {
  return {
    name: 'latch:dev-headers',
    configureServer(server) {
      server.middlewares.use((request, response, next) => {
        response.setHeaders(new Headers(headersFor(request.url!)))
        next()
      })
    },
  }
}
