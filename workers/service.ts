import { addPlugins, cleanupOutdatedCaches, precacheAndRoute, type PrecacheEntry } from 'workbox-precaching'
import { headersFor } from '../src/protocol/headers'

declare const self: ServiceWorkerGlobalScope & { __WB_MANIFEST: PrecacheEntry[] }

// With these headers added here, the app is isolated and its sandbox confined on any static host.
addPlugins([
  {
    async handlerWillRespond({ request, response }) {
      const headers = new Headers(response.headers)
      for (const [name, value] of Object.entries(headersFor(request.url))) headers.set(name, value)
      return new Response(response.body, { status: response.status, headers })
    },
  },
])
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/./] })
cleanupOutdatedCaches()

self.addEventListener('install', (event: ExtendableEvent & { addRoutes?(route: object): Promise<void> }) => {
  // Where the browser has static routes, a request to the model does not have to wake this worker.
  void event.addRoutes?.({ condition: { requestMethod: 'POST' }, source: 'network' })
})

// The first version takes the page over at once, so that it works offline without a reload.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()))

// A later one waits until the user asks for it.
self.addEventListener('message', ({ data }: { data?: { type?: string } }) => {
  if (data?.type === 'SKIP_WAITING') void self.skipWaiting()
})
