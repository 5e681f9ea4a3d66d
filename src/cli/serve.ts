import type { RequestListener } from 'node:http'
import sirv from 'sirv'
import { headersFor } from '../protocol/headers'

export function serveApp(folder: string): RequestListener {
  return sirv(folder, {
    etag: true,
    setHeaders(response, pathname) {
      const isHashed = pathname.startsWith('/assets/')
      response.setHeader('Cache-Control', isHashed ? 'public, max-age=31536000, immutable' : 'no-cache')
      for (const [name, value] of Object.entries(headersFor(response.req.url!)))
        response.setHeader(name, value)
    },
  })
}
