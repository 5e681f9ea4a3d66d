import { expect, test } from 'vitest'
import { headersFor, sandboxUrl } from './headers'

test("a sandbox's address can put nothing but plain origins on its allow list", () => {
  const hosts = ['https://a.test', 'http://127.0.0.1:3000', 'https://*', 'https://a.test");webrtc=allow']
  expect(headersFor(sandboxUrl(hosts, 'https://latch.test/app/').href)['Connection-Allowlist']).toBe(
    '(response-origin "https://a.test" "http://127.0.0.1:3000");webrtc=block;redirects=allow',
  )
})
