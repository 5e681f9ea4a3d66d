import { json } from 'node:stream/consumers'
import { sendJson, withCors } from './support/cors'
import { call, expect, test as base } from './support/reach'
import { listen } from './support/server'

const PAGE = `<title>Guide</title><link rel="stylesheet" href="/loaded"><nav>Menu</nav>
<h1>Café guide</h1><img src="/loaded" onerror="fetch('/loaded')"><script>fetch('/loaded')</script>
<p>See <a href="../api">the API</a>. &lt;img src="/loaded"&gt;</p>`

/** Never requested: the test fails it inside the browser, as CORS would. */
const CLOSED_PAGE = 'https://closed.example/docs?topic=all'

const test = base.extend({
  site: async ({ serve }, use) => {
    const seen = []
    const site = await serve(
      listen(
        withCors((request, response) => {
          seen.push(request.url)
          if (request.url === '/moved') return response.writeHead(302, { Location: '/elsewhere' }).end()
          if (request.url === '/long') return response.end(`${'a'.repeat(20_000)}the end`)
          if (request.url === '/huge') return response.end('a'.repeat(6 * 1024 * 1024))
          if (request.url === '/stuck') return
          response.writeHead(200, { 'Content-Type': 'text/html; charset=iso-8859-1' }).end(PAGE, 'latin1')
        }),
      ),
    )
    await use({ ...site, seen })
  },

  tavily: async ({ serve }, use) => {
    const seen = []
    const tavily = await serve(
      listen(
        withCors(async (request, response) => {
          if (request.headers.authorization !== 'Bearer tvly-key') return sendJson(response, 401, {})
          const body = await json(request)
          seen.push(body)
          const result =
            request.url === '/search'
              ? { title: 'Signals', url: CLOSED_PAGE, content: `About ${body.query}` }
              : { url: body.urls[0], raw_content: 'Extracted text' }
          sendJson(response, 200, { results: [result] })
        }),
      ),
    )
    await use({ ...tavily, seen })
  },

  web: ({ latch, inSettings }, use) =>
    use({
      addLocal: (url) =>
        inSettings('Web', async (dialog) => {
          await dialog.getByLabel('Local addresses').fill(url)
          await latch.button('Use these addresses').click()
          await expect(dialog).toContainText('Saved the local addresses')
        }),
      useSearch: (url, key = 'tvly-key') =>
        inSettings('Web', async (dialog) => {
          await dialog.getByLabel('Search service').fill(url)
          await dialog.getByLabel('Search key').fill(key)
          await latch.button('Use this key').click()
          await expect(latch.button('Forget the key')).toBeVisible()
        }),
    }),
})

test.beforeEach(async ({ latch }) => {
  await latch.start({ a: 'a' })
  await latch.chooseMode('Ask')
})

test('a local page is refused until it is added, then asks once, and loads and runs nothing', async ({
  latch,
  model,
  site,
  web,
  answering,
}) => {
  const url = `${site.url}/docs/guide?from=latch`
  await latch.chat('Read it.', call('read_web_page', { url }), 'Done.')
  expect(model.results().at(-1)).toContain('local or private address')

  await web.addLocal(site.url)
  await answering('Deny', `request ${url}`, call('read_web_page', { url }))
  expect(site.seen).toEqual([])

  await answering('Allow', `request ${url}`, call('read_web_page', { url }))
  expect(model.results().at(-1)).toContain(
    `# Café guide\n\nSee the API [${site.url}/api]. <img src="/loaded">`,
  )
  await latch.conversation.getByText('read_web_page').last().click()
  await expect(latch.conversation).toContainText('<img src="/loaded">')

  const read = (path, offset) => call('read_web_page', { url: site.url + path, offset })
  await latch.chat('More.', read('/moved'), read('/long'), read('/long', 20_000), read('/huge'), 'Done.')
  const [moved, first, rest, huge] = model.results().slice(-4)
  expect(moved).toContain('a redirect is not followed')
  expect(first).toContain('Go on with offset 20000')
  expect(rest).toMatch(/\nthe end$/)
  expect(huge).toContain('larger than the limit of 5 MB')
  expect(site.seen).toEqual(['/docs/guide?from=latch', '/moved', '/long', '/huge'])

  model.says(read('/stuck'))
  await latch.turn(async () => {
    await latch.send('And this.')
    await expect.poll(() => site.seen).toContain('/stuck')
    await latch.button('Stop').click()
  })
})

test('search needs a key, and its service reads the public pages that the browser cannot', async ({
  context,
  latch,
  model,
  site,
  tavily,
  web,
  answering,
}) => {
  await latch.chat('Hello.', 'Hello.')
  expect(model.toolNames()).not.toContain('web_search')

  await web.useSearch(tavily.url, 'wrong')
  await answering('Allow', `${tavily.url}/search`, call('web_search', { query: 'signals' }))
  expect(model.results().at(-1)).toContain('rejected its key')

  await web.useSearch(tavily.url)
  await latch.chat('Search.', call('web_search', { query: 'signals' }), 'Done.')
  expect(model.results().at(-1)).toContain(`Signals\n${CLOSED_PAGE}\nAbout signals`)

  await context.route(CLOSED_PAGE, (route) => route.abort())
  await answering('Allow', `request ${CLOSED_PAGE} (through`, call('read_web_page', { url: CLOSED_PAGE }))
  expect(model.results().at(-1)).toContain('Extracted text')

  await web.addLocal(site.url)
  await answering('Allow', site.url, call('read_web_page', { url: `${site.url}/moved` }))
  expect(JSON.stringify(tavily.seen)).not.toContain(site.url)
  expect(JSON.stringify(model.requests.map(({ messages }) => messages))).not.toContain('tvly-key')
})

test('offline, the web tools are not offered', async ({ page, latch, model, tavily, web }) => {
  await web.useSearch(tavily.url)
  await latch.chat('Hello.', 'Hello.')
  expect(model.toolNames()).toEqual(expect.arrayContaining(['web_search', 'read_web_page']))
  // Playwright's offline switch would cut off the loopback model too.
  await page.evaluate(() => Object.defineProperty(navigator, 'onLine', { value: false }))
  await latch.chat('Hello.', 'Hello.')
  expect(model.toolNames().filter((name) => name.includes('web'))).toEqual([])
})
