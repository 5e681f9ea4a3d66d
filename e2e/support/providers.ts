import { json } from 'node:stream/consumers'
import { LLMock } from '@copilotkit/aimock'
import { sendJson } from './cors'
import { expect, test as base } from './latch'
import { listen } from './server'

/** Works the model form in Settings. */
export function modelForm(page) {
  const dialog = page.getByRole('dialog')
  const field = (label) => dialog.getByLabel(label, { exact: true })
  const press = (name) => dialog.getByRole('button', { name, exact: true }).click()
  const form = {
    dialog,
    field,
    press,
    open: () => page.getByRole('button', { name: 'Settings', exact: true }).click(),

    /** Any further fields are those under Limits and price, by label. */
    async fill({ provider = 'Custom', url, key = 'test-key', name = 'scripted', ...limits }) {
      await field('Provider').selectOption({ label: provider })
      await field('Base URL').fill(url)
      await field('API key').fill(key)
      await field('Model').fill(name)
      if (Object.keys(limits).length > 0) await dialog.getByText('Limits and price', { exact: true }).click()
      for (const [label, value] of Object.entries(limits)) await field(label).fill(String(value))
    },

    async save() {
      await press('Save')
      await expect(dialog).toBeHidden()
    },

    async use(settings) {
      await form.open()
      await form.fill(settings)
      await form.save()
    },
  }
  return form
}

export const test = base.extend({
  form: ({ page }, use) => use(modelForm(page)),

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  aimock: async ({}, use) => {
    const mock = new LLMock({ host: '127.0.0.1', port: 0 })
    await mock.start()
    await use(mock)
    await mock.stop()
  },

  /**
   * Starts a server with a strict CORS allow list: the app's origin, and only the given headers.
   * `answer` gets each request that passes, with its JSON as `body`.
   */
  strictServer: async ({ host }, use) => {
    const servers = []
    await use(async (answer, { headers = 'authorization, content-type', origin = host.url } = {}) => {
      const seen = []
      const server = await listen(async (request, response) => {
        seen.push(request)
        response.setHeader('Access-Control-Allow-Origin', origin)
        if (request.method === 'POST') request.body = await json(request)
        if (request.method !== 'OPTIONS') return answer(request, response)
        response
          .writeHead(204, { 'Access-Control-Allow-Headers': headers, 'Access-Control-Max-Age': '600' })
          .end()
      })
      servers.push(server)
      return { ...server, url: `${server.url}/v1`, seen }
    })
    for (const server of servers) await server.close()
  },
})

/** An answer that passes each request on to another loopback server, and leaves out that one's CORS headers. */
export const relayTo = (url) => async (request, response) => {
  if (!request.url.startsWith('/v1/')) return sendJson(response, 404, {})
  const { method, body } = request
  const reply = await fetch(new URL(request.url, url), { method, body: body && JSON.stringify(body) })
  response
    .writeHead(reply.status, { 'Content-Type': reply.headers.get('content-type') })
    .end(await reply.text())
}
