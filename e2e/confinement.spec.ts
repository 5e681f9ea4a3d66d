import { call, expect, test as base } from './support/node'
import { ON_PLAIN_HOST } from './support/plain-host'
import { listen } from './support/server'
import { openSettingsSection } from './support/settings'
import { openTerminal } from './support/terminal'

const test = base.extend({
  /** A server that would answer anyone, and what has reached it. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  outside: async ({}, use) => {
    const requests = []
    const server = await listen((request, response) => {
      requests.push(request.url)
      response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end('"answered"')
    })
    await use({ url: server.url, requests })
    await server.close()
  },
})

const sandboxOf = (page) => page.frames().find((frame) => frame.url().includes('/sandbox.html'))

test("a project's code can open none of the app's storage, and the agent's sees no secret file", async ({
  engine,
  page,
}) => {
  const main = `
    const attempts = [() => indexedDB.open('latch'), () => caches.keys(), () => navigator.storage.getDirectory()]
    for (const attempt of attempts) console.log(await Promise.try(attempt).then(() => 'opened', () => 'refused'))
    console.log(origin, (await import('node:fs')).readdirSync('.'))`
  await engine.start({ 'main.mjs': main, '.env': 'TOKEN=1' })
  // The user's run comes first, so that a snapshot with the secret in it exists.
  const terminal = await openTerminal(page)
  expect(await terminal.run('node main.mjs')).toContain("[ '.env', 'main.mjs' ]")
  expect(await engine.run('node main.mjs')).toEqual(["refused\nrefused\nrefused\nnull [ 'main.mjs' ]"])
})

test("the grant refuses a program's write to .git or to a hidden secret", async ({ engine, latch }) => {
  const files = { 'a.txt': '', '.env': 'TOKEN=1' }
  await engine.start(files)
  const write = (path) =>
    `node -e "fs.mkdirSync(path.dirname('${path}'), { recursive: true }); fs.writeFileSync('${path}', 'x')" 2>&1; echo "exit $?"`
  const [git, secret] = await engine.run(write('.git/config'), write('.env'))
  expect(git).toMatch(/inside \.git[^]*exit 1$/)
  expect(secret).toMatch(/\.env[^]*exit 1$/)
  expect(await latch.exportedText()).toEqual(files)
})

test('there is no network until the user allows a host, nor after they remove it', async ({
  engine,
  latch,
  page,
  outside,
}) => {
  const main = `
    const url = '${outside.url}'
    console.log(await fetch(url + '/fetch').then((response) => response.json(), (error) => error.message))
    // The browser's own import, which the event loop does not wait for.
    const waiting = setInterval(() => {}, 100)
    await (0, eval)('(url) => import(url)')(url + '/import').catch(() => {})
    clearInterval(waiting)`
  await engine.start({ 'main.mjs': main })
  const refusal = expect.stringContaining(`${outside.url} is not an allowed host`)
  expect(await engine.run('node main.mjs')).toEqual([refusal])
  expect(outside.requests).toEqual([])

  await openSettingsSection(page, 'Network')
  await page.getByLabel('Host', { exact: true }).fill('*')
  await latch.button('Add host').click()
  await expect(page.getByRole('alert')).toContainText('is not a host')
  await page.getByLabel('Host', { exact: true }).fill(`${outside.url}/any/path`)
  await page.keyboard.press('Enter')
  await expect(latch.button(`Remove ${outside.url}`)).toBeVisible()
  await latch.button('Close').click()
  expect(await engine.run('node main.mjs')).toEqual(['answered'])
  expect(outside.requests.splice(0)).toEqual(['/fetch', '/import'])

  await openSettingsSection(page, 'Network')
  await latch.button(`Remove ${outside.url}`).click()
  await latch.button('Close').click()
  expect(await engine.run('node main.mjs')).toEqual([refusal])
  expect(outside.requests).toEqual([])
})

test('the frame itself can neither load from elsewhere nor navigate away', async ({
  engine,
  page,
  outside,
}) => {
  await engine.start({ 'a.txt': '' })
  await engine.run('node -p 1')
  const sandbox = sandboxOf(page)
  await sandbox.evaluate(async (url) => {
    await new Promise((done) => Object.assign(new Image(), { onerror: done, src: `${url}/image` }))
  }, outside.url)
  const blocked = page.waitForEvent('console', (message) => message.text().includes('frame-src'))
  await sandbox.evaluate((url) => void setTimeout(() => (location.href = `${url}/navigation`)), outside.url)
  await blocked
  expect(outside.requests).toEqual([])
})

test('on a host that does not isolate the sandbox, no code runs', async ({ engine, latch, model, page }) => {
  await page.route('**/sandbox.html', async (route) => {
    const response = await route.fetch()
    const { 'content-security-policy': _, ...headers } = response.headers()
    await route.fulfill({ response, headers })
  })
  await engine.start({ 'a.txt': '' })
  await latch.chat('Run.', call('run_js', { code: 'console.log(6 * 7)' }), 'Done.')
  expect(model.results()).toEqual([expect.stringMatching(/not isolated.*no code was run/)])
})

test.describe('under a sub-path of a host that sends none of our headers', () => {
  test.use(ON_PLAIN_HOST)

  test('the service worker isolates the sandbox, offline too', async ({ latch, model, page, host }) => {
    await latch.start({ 'a.txt': '' })
    await latch.installed()
    await host.close()
    await page.reload()
    await latch.useModel()
    await latch.chooseMode('Agent')
    await latch.chat('Run.', call('run_js', { code: 'console.log(origin as string)' }), 'Done.')
    expect(model.results().map((result) => result.trim())).toEqual(['null'])
  })
})

for (const [what, spin] of [
  ['an endless loop', 'for (;;);'],
  ['a catastrophic regular expression', "/(a+)+$/.test('a'.repeat(99) + '!')"],
]) {
  test(`${what} leaves the page working, and Stop ends it`, async ({ engine, latch, model }) => {
    await engine.start({ 'spin.js': `console.log('spin' + 'ning');\n${spin}` })
    model.says(call('shell', { command: 'node spin.js' }))
    await latch.turn(async () => {
      await latch.send('Spin.')
      await expect(latch.conversation).toContainText('spinning')
      await latch.message.pressSequentially('still here')
      await expect(latch.message).toHaveValue('still here')
      await latch.button('Stop').click()
    })
    expect(await engine.run('node -p 1+1')).toEqual(['2'])
  })
}

test('a program that prints without end is stopped', async ({ engine }) => {
  await engine.start({ 'flood.js': 'for (;;) console.log("x".repeat(9999))' })
  expect(await engine.run('node flood.js 2>&1 >/dev/null; echo "exit $?"')).toEqual([
    'node: Stopped after printing 32 MB.\nexit 1',
  ])
})
