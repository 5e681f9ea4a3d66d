import AxeBuilder from '@axe-core/playwright'
import { startMcp, startSignInServer } from './support/mcp'
import { call, expect, test as base } from './support/reach'

const SUM = call('mcp_demo_get_sum', { a: 2, b: 3 })

const test = base.extend({
  addServer: ({ latch }, use) =>
    use(async (dialog, url, fields = {}) => {
      await latch.button('Add server').click()
      const all = { 'Server name': 'demo', 'Server address': url, ...fields }
      for (const [label, value] of Object.entries(all))
        await dialog.getByLabel(label, { exact: true }).fill(value)
      await latch.button('Connect').click()
    }),

  connect: ({ inSettings, addServer }, use) =>
    use(({ url }) =>
      inSettings('MCP servers', async (dialog) => {
        await addServer(dialog, url)
        await expect(dialog).toContainText('Connected.')
      }),
    ),
})

test.beforeEach(({ latch }) => latch.start({ a: 'a' }))

test('Ask gets no MCP tool, Plan gets the read tools, and any other asks every time', async ({
  latch,
  model,
  serve,
  connect,
  answering,
}) => {
  const server = await serve(startMcp())
  await connect(server)
  const offered = () => model.toolNames().filter((name) => name.startsWith('mcp_'))
  const echo = call('mcp_demo_echo', { message: '<img src=x onerror=alert(1)>' })

  await latch.chooseMode('Ask')
  await latch.chat('Add.', SUM, 'Done.')
  expect(offered()).toEqual([])
  expect(model.results().at(-1)).toContain('Ask mode cannot use MCP tools')

  await latch.chooseMode('Plan')
  await answering('Allow', 'call get-sum on demo', SUM, SUM, echo)
  expect(offered().filter((name) => !name.startsWith('mcp_demo_get_'))).toEqual([])
  expect(model.results().slice(-3)).toEqual([
    expect.stringContaining('is 5'),
    expect.stringContaining('is 5'),
    expect.stringContaining('refused'),
  ])

  await latch.chooseMode('Agent')
  await answering('Allow', 'undo cannot take back', echo)
  expect(model.results().at(-1)).toBe('Echo: <img src=x onerror=alert(1)>')
  await answering('Deny', 'undo cannot take back', echo)
  await latch.chat('Show it.', call('mcp_demo_get_tiny_image'), 'Done.')
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('data:image/png;base64,')
  expect(server.calls).toEqual(['get-sum', 'get-sum', 'echo', 'get-tiny-image'])
})

test('markup in a result stays text', async ({ page, latch, serve, connect, answering }) => {
  const hostile = '<img src=x onerror=alert(1)> <script>alert(1)</script> ![a](x) [b](javascript:alert(1))'
  await connect(await serve(startMcp()))
  await latch.chooseMode('Agent')
  await answering('Allow', 'echo', call('mcp_demo_echo', { message: hostile }))
  await latch.conversation.getByText('mcp_demo_echo').click()
  await expect(latch.conversation.getByText(`Echo: ${hostile}`)).toBeVisible()
  await expect(page.locator('img[src=x], [onerror], a[href^=javascript], body script')).toHaveCount(0)
})

test('tools can be switched off, and a trusted server is not asked about', async ({
  page,
  latch,
  model,
  serve,
  connect,
  inSettings,
}) => {
  await connect(await serve(startMcp()))
  await inSettings('MCP servers', async (dialog) => {
    await dialog.getByLabel('Trusted').check()
    await dialog.getByText(/tools on$/).click()
    await dialog.getByLabel('get-tiny-image').uncheck()
    expect((await new AxeBuilder({ page }).include('dialog').analyze()).violations).toEqual([])
  })
  await page.reload()
  await latch.chooseMode('Plan')
  await latch.chat('Add.', SUM, 'Done.')
  expect(model.results().at(-1)).toContain('is 5')
  expect(model.toolNames()).not.toContain('mcp_demo_get_tiny_image')

  await inSettings('MCP servers', (dialog) => dialog.getByLabel('Offer its tools').uncheck())
  await latch.chat('Hello.', 'Hello.')
  expect(model.toolNames().join()).not.toContain('mcp_')
})

test('a server that is down fails only its own call, and is found again after a restart', async ({
  page,
  latch,
  model,
  serve,
  connect,
}) => {
  const server = await serve(startMcp())
  await connect(server)
  server.state.isDown = true
  await page.reload()
  await latch.chooseMode('Agent')
  await latch.chat('Add.', SUM, 'Carried on.')
  expect(model.results().at(-1)).toContain('cannot be reached')
  await expect(latch.conversation).toContainText('Carried on.')

  server.state.isDown = false
  await latch.chat('Add.', SUM, () => (server.forgetSessions(), SUM), 'Done.')
  expect(model.results().slice(-2)).toEqual([
    expect.stringContaining('is 5'),
    expect.stringContaining('is 5'),
  ])
  expect(server.calls).toEqual(['get-sum', 'get-sum'])
})

test('a read tool that has since said it writes does not run as a read', async ({
  latch,
  model,
  serve,
  connect,
}) => {
  let readOnlyHint = true
  const extend = (it) =>
    it.registerTool('list-jobs', { annotations: { readOnlyHint } }, () => ({ content: [] }))
  const server = await serve(startMcp({ extend }))
  await connect(server)
  readOnlyHint = false
  server.forgetSessions()
  await latch.chooseMode('Agent')
  await latch.chat('List.', call('mcp_demo_list_jobs'), 'Done.')
  expect(model.results().at(-1)).toContain('now says that list-jobs writes')
  expect(server.calls).toEqual([])
})

test('a token and headers go to their own server, and do not follow a change of address', async ({
  latch,
  serve,
  inSettings,
  addServer,
}) => {
  const admits = (headers) => headers.authorization === 'Bearer right' && headers['x-team'] === 'blue'
  const server = await serve(startMcp({ admits }))
  const seenByOther = []
  const other = await serve(startMcp({ admits: (headers) => seenByOther.push(headers) }))

  await inSettings('MCP servers', async (dialog) => {
    await addServer(dialog, server.url, { 'Bearer token': 'wrong', Headers: 'X-Team: blue' })
    await expect(dialog).toContainText('did not accept the credentials')
    for (const [label, value] of Object.entries({ 'Bearer token': 'right', 'Server address': other.url })) {
      await latch.button('Edit server').click()
      await dialog.getByLabel(label).fill(value)
      await latch.button('Connect').click()
      await expect(dialog).toContainText('Connected.')
    }
    await expect.poll(() => seenByOther.length).toBeGreaterThan(1)
  })
  expect(JSON.stringify(seenByOther)).not.toMatch(/right|blue/)
})

test('signing in goes by redirect, lasts through a reload, and is refreshed', async ({
  page,
  latch,
  model,
  serve,
  addServer,
}) => {
  const signIn = await serve(startSignInServer())
  const admits = ({ authorization }) => signIn.tokens.has(authorization)
  const server = await serve(startMcp({ admits, signInServer: signIn.url }))

  await latch.button('Settings').click()
  await latch.button('MCP servers').click()
  await addServer(page.getByRole('dialog'), server.url, { Headers: 'X-Team: blue' })
  await latch.button('Sign in').click()
  await expect(page.getByRole('dialog')).toContainText(/tools on/)
  await expect(page).toHaveURL(/\/#\/project\//)

  signIn.tokens.clear()
  await page.reload()
  await latch.chooseMode('Agent')
  await latch.chat('Add.', SUM, 'Done.')
  expect(model.results().at(-1)).toContain('is 5')
  expect(JSON.stringify(signIn.requests)).not.toContain('blue')
})
