import { readFileSync } from 'node:fs'
import sirv from 'sirv'
import { call, expect, test as base } from './support/latch'
import { listen } from './support/server'

/** A plain static host: the app is under a sub-path, and none of our headers is sent. */
const test = base.extend({
  serviceWorkers: 'allow',
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const files = sirv('dist/app')
    let release = 1
    const host = await listen((request, response) => {
      if (!request.url.startsWith('/tools/latch/')) return void response.writeHead(404).end()
      request.url = request.url.slice('/tools/latch'.length)
      if (request.url !== '/service.js') return files(request, response)
      response.writeHead(200, { 'Content-Type': 'text/javascript' })
      response.end(`${readFileSync('dist/app/service.js', 'utf8')}\n// Release ${release}`)
    })
    await use({ ...host, url: `${host.url}/tools/latch`, publish: () => release++ })
    await host.close()
  },
})

const storedSecrets = (page) =>
  page.evaluate(async () => {
    const settled = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)))
    const db = await settled(indexedDB.open('latch'))
    return JSON.stringify(
      await settled(db.transaction('settings').objectStore('settings').getAll()),
    ).includes('test-key')
  })

test('under a sub-path of a plain host, it installs, is isolated, and works offline', async ({
  latch,
  page,
  host,
  model,
}) => {
  await latch.start({ 'a.txt': 'alpha' })
  await latch.installed()
  const browser = await page.context().newCDPSession(page)
  const { errors, data } = await browser.send('Page.getAppManifest')
  expect([errors, JSON.parse(data).start_url]).toEqual([[], './'])
  const { installabilityErrors } = await browser.send('Page.getInstallabilityErrors')
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([])

  await host.close()
  await page.reload()
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true)
  await latch.useModel()
  await latch.chat('Where is alpha?', call('grep', { pattern: 'alpha' }), 'There.')
  expect(model.results()).toEqual(['a.txt:1:alpha'])
})

test('offline, a turn outlives the service worker, and loses nothing', async ({ latch, page, host }) => {
  await latch.start({ 'a.txt': 'alpha' })
  await latch.installed()
  await latch.chooseMode('Agent')
  await host.close()
  const browser = await page.context().newCDPSession(page)
  const states = []
  browser.on('ServiceWorker.workerVersionUpdated', ({ versions }) =>
    states.push(...versions.map(({ runningStatus }) => runningStatus)),
  )
  await browser.send('ServiceWorker.enable')

  await latch.chat(
    'Go.',
    call('write_file', { path: 'before.txt', content: 'before' }),
    async () => {
      states.length = 0
      await browser.send('ServiceWorker.stopAllWorkers')
      await expect.poll(() => states).toContain('stopped')
      // The shell has not been loaded yet, and only the service worker has its code.
      return call('shell', { command: 'cp before.txt after.txt' })
    },
    'Done.',
  )
  await page.reload()
  await expect(latch.conversation).toContainText(/Done\..*2 files changed/)
  expect(await latch.exportedText()).toEqual({
    'a.txt': 'alpha',
    'before.txt': 'before',
    'after.txt': 'before',
  })
})

test('under a sub-path, a key is stored only while the user opts in', async ({ latch, page, model }) => {
  await latch.start({ 'a.txt': 'alpha' })
  await latch.chat('Hello?', 'Hello.')
  expect(model.requests[0].headers.authorization).toBe('Bearer test-key')
  expect(await storedSecrets(page)).toBe(false)

  for (const optsIn of [true, false]) {
    await latch.button('Settings').click()
    await page.getByRole('checkbox', { name: /keys/i }).setChecked(optsIn)
    await latch.button('Save').click()
    await expect.poll(() => storedSecrets(page)).toBe(optsIn)
  }
})

test('an update waits for the user, and for the end of the turn', async ({ latch, page, host, model }) => {
  await latch.start({ 'a.txt': 'alpha' })
  await latch.installed()
  await page.evaluate(() => (globalThis.isFirstLoad = true))
  model.says({ text: 'Thinking it over', hang: true })
  await latch.send('Take your time?')
  await expect(latch.conversation).toContainText('Thinking it over')

  host.publish()
  await page.evaluate(() => navigator.serviceWorker.ready.then((it) => it.update()).then(() => {}))
  await expect(page.getByText(/new version/i)).toBeVisible()
  const update = page.getByRole('button', { name: /^(Update|Reload)/, disabled: false })
  await expect(update).toHaveCount(0)
  await latch.turn(() => latch.button('Stop').click())
  expect(await page.evaluate(() => globalThis.isFirstLoad)).toBe(true)

  await Promise.all([page.waitForEvent('load'), update.click()])
  await expect(latch.conversation).toContainText('Thinking it over')
  await expect(page.getByText(/new version/i)).toHaveCount(0)
})
