// The agent's and the workspace's threads die in turns.spec.ts.
import { readFileSync } from 'node:fs'
import { serveApp } from '../src/cli/serve'
import { headersFor } from '../src/protocol/headers'
import { withCors } from './support/cors'
import { startMcp } from './support/mcp'
import { previewIn } from './support/preview'
import { call, expect, test as base } from './support/reach'
import { startRegistry, useRegistry } from './support/registry'
import { listen } from './support/server'

const DIED = 'A background thread stopped unexpectedly'

/** Runs first in each worker, which then dies unheard at a message that holds `kill-` and its name. */
function dieWhenNamed() {
  const word = `kill-${/([^/]+)-[\w-]{8}\.js$/.exec(location.pathname)[1]}`
  const data = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')
  Object.defineProperty(MessageEvent.prototype, 'data', {
    get() {
      const message = data.get.call(this)
      if (!JSON.stringify(message?.a ?? '').includes(word)) return message
      self.close()
      return {}
    },
  })
}

const test = base.extend({
  async host({ serve }, use) {
    const app = serveApp('dist/app')
    let isMortal = true
    const withMortalWorkers = (request, response) => {
      if (!isMortal || request.headers['sec-fetch-dest'] !== 'worker') return app(request, response)
      response.writeHead(200, { ...headersFor(request.url), 'Content-Type': 'text/javascript' })
      response.end(`(${String(dieWhenNamed)})();${readFileSync(`dist/app${request.url}`, 'utf8')}`)
    }
    await use({ ...(await serve(listen(withMortalWorkers))), spareNewWorkers: () => (isMortal = false) })
  },
})

const FILES = {
  'package.json': '{}',
  'index.html': '<h1>Welcome</h1>',
  'price.ts': 'export const price = 100\n',
  'kill-audit/a.js': '',
}

/** For each worker: a call that takes a word to it, a harmless word, and what the call then gives. */
const WORKERS = {
  search: { job: (pattern) => call('grep', { pattern }), word: 'Welcome', gives: 'index.html:1' },
  shell: { job: (word) => call('shell', { command: `echo ${word}` }), word: 'alive', gives: 'alive' },
  node: { job: (word) => call('shell', { command: `node -p '"${word}"'` }), word: 'alive', gives: 'alive' },
  'code-index': { job: (query) => call('search_code', { query }), word: 'price', gives: 'price.ts' },
  language: {
    job: (symbol) => call('lsp_query', { operation: 'hover', path: 'price.ts', symbol }),
    word: 'price',
    gives: 'const price: 100',
  },
  preview: { job: (url) => call('preview', { action: 'snapshot', url }), word: '/', gives: 'Welcome' },
  audit: { mode: 'Assess', job: (path) => call('scan_code', { path }), word: 'price.ts', gives: '1 file' },
  packages: {
    async setUp({ page, serve }) {
      const registry = await serve(startRegistry())
      await registry.publish({ name: 'greeting', version: '1.0.0' })
      await useRegistry(page, registry.url)
    },
    job: (name) => call('shell', { command: `rm -rf node_modules; npm install --no-save ${name}` }),
    word: 'greeting',
    gives: 'added 1 package',
  },
  mcp: {
    async setUp({ latch, serve, inSettings }) {
      const { url } = await serve(startMcp())
      await inSettings('MCP servers', async (dialog) => {
        await latch.button('Add server').click()
        await dialog.getByLabel('Server name', { exact: true }).fill('demo')
        await dialog.getByLabel('Server address', { exact: true }).fill(url)
        await latch.button('Connect').click()
        await expect(dialog).toContainText('Connected.')
      })
    },
    job: (message) => call('mcp_demo_echo', { message }),
    word: 'alive',
    gives: 'Echo: alive',
  },
  web: {
    async setUp({ latch, serve, inSettings }) {
      const { url } = await serve(listen(withCors((_, response) => response.end('A page'))))
      await inSettings('Web', async (dialog) => {
        await dialog.getByLabel('Local addresses').fill(url)
        await latch.button('Use these addresses').click()
        await expect(dialog).toContainText('Saved the local addresses')
      })
      return url
    },
    job: (word, site) => call('read_web_page', { url: `${site}/${word}` }),
    word: 'alive',
    gives: 'A page',
  },
}

for (const [name, { mode = 'Agent', setUp, job, word, gives }] of Object.entries(WORKERS)) {
  test(`when the ${name} thread dies, its call says so, the next one works, and nothing is lost`, async ({
    page,
    latch,
    model,
    serve,
    inSettings,
  }) => {
    await latch.start(FILES)
    const address = await setUp?.({ page, latch, serve, inSettings })
    await latch.chooseMode('Agent')
    await latch.chat('Write.', call('write_file', { path: 'kept.txt', content: 'kept' }), 'Written.')
    await latch.chooseMode(mode)

    await page.addLocatorHandler(latch.button('Allow'), (allow) => allow.click(), { noWaitAfter: true })
    model.says(...[word, `kill-${name}`, word].map((it) => job(it, address)), 'All three are answered.')
    await latch.send('Go.')
    await expect(latch.conversation).toContainText('All three are answered.', { timeout: 90_000 })

    expect(model.results().slice(-3)).toEqual([gives, DIED, gives].map((it) => expect.stringContaining(it)))
    expect(await latch.exportedText()).toEqual({ ...FILES, 'kept.txt': 'kept' })
  })
}

test('a message is still sent when the index dies while it is searched for context', async ({ latch }) => {
  await latch.start(FILES)
  await latch.chat('What does kill-code-index do?', 'Nothing lasting.')
  await expect(latch.conversation).toContainText('Nothing lasting.')
})

test("when its thread dies, the user's preview stops, says why, and can be run again", async ({
  page,
  latch,
}) => {
  await latch.start(FILES)
  const preview = previewIn(page)
  await preview.open()
  await expect(preview.site.getByRole('heading')).toHaveText('Welcome')
  await preview.address.fill('/kill-preview')
  await preview.address.press('Enter')
  await expect(await preview.console()).toContainText(DIED)

  await preview.address.fill('/')
  await preview.address.press('Enter')
  await expect(preview.site.getByRole('heading')).toHaveText('Welcome')
  await expect(await preview.console()).not.toContainText(DIED)
})

/** For each view of a diff: the way to it, and its button that asks again. */
const DIFFS = {
  'a receipt': {
    open: (page) => page.getByRole('log').getByText('price.ts', { exact: true }).last().click(),
    retry: 'Compare again',
  },
  'a review': {
    open: (page) => page.getByRole('button', { name: 'Review' }).click(),
    retry: 'Compare again',
  },
  Changes: { open: (page) => page.getByRole('tab', { name: 'Changes' }).click(), retry: 'Try again' },
}

for (const [place, { open, retry }] of Object.entries(DIFFS)) {
  test(`when the diff thread dies under ${place}, it says so, and can compare again`, async ({
    page,
    latch,
    host,
  }) => {
    await latch.start(FILES)
    await latch.chooseMode('Agent')
    await latch.chat('Write.', call('shell', { command: 'echo kill-diff > price.ts' }), 'Written.')
    await open(page)
    await expect(page.getByText(DIED)).toBeVisible()

    host.spareNewWorkers()
    await latch.button(retry).click()
    await expect(page.getByLabel('Diff of price.ts')).toContainText('kill-diff')
    await expect(page.getByText(DIED)).toBeHidden()
    await page.keyboard.press('Escape')
    expect(await latch.exportedText()).toEqual({ ...FILES, 'price.ts': 'kill-diff\n' })
  })
}
