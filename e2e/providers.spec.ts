import { sendJson } from './support/cors'
import { call, expect } from './support/latch'
import { relayTo, test } from './support/providers'

const FILES = { 'a.txt': 'apples\n', 'b.txt': 'pears\n' }
const read = (path) => ({ name: 'read_file', arguments: JSON.stringify({ path }) })
const posts = (server) => server.seen.filter(({ method }) => method === 'POST')

for (const [provider, path, headers] of [
  ['Gemini', '/v1/chat/completions'],
  ['OpenAI', '/v1/responses'],
  [
    'Anthropic',
    '/v1/messages',
    'authorization, content-type, anthropic-version, anthropic-dangerous-direct-browser-access',
  ],
]) {
  test(`${provider}'s protocol runs parallel calls on aimock, behind a strict CORS list`, async ({
    latch,
    form,
    aimock,
    strictServer,
  }) => {
    aimock.on({ hasToolResult: true }, { content: 'Apples and pears.' })
    aimock.onMessage('fruit', { toolCalls: [read('a.txt'), read('b.txt')] })
    const server = await strictServer(relayTo(aimock.url), { headers })
    await latch.start(FILES)
    await form.use({ provider, url: server.url })
    await latch.turn(() => latch.send('Which fruit is there?'))

    await expect(latch.conversation).toContainText('Apples and pears.')
    const requests = server.seen.filter(({ url }) => url === path)
    expect(requests.map(({ method }) => method)).toEqual(['OPTIONS', 'POST', 'POST'])
    expect(JSON.stringify(requests[2].body)).toMatch(/apples.*pears/)
    expect(JSON.stringify(requests[2].body)).not.toContain('test-key')
  })
}

test('a chat moves through all three protocols by the picker, and keeps its history', async ({
  page,
  latch,
  form,
  aimock,
}) => {
  aimock.onMessage('', { content: 'Still here.' })
  await latch.start(FILES)
  await form.use({ provider: 'OpenAI', url: `${aimock.url}/v1`, name: 'second' })
  await form.use({ provider: 'Anthropic', url: `${aimock.url}/v1`, name: 'third' })
  const pick = async (name) => {
    await page.getByRole('button', { name: /^Answered by/ }).click()
    await page.getByRole('menuitem', { name }).click()
    await expect(latch.button(`Answered by ${name}`)).toBeVisible()
  }

  await pick('scripted')
  await latch.chat('What is in a.txt?', call('read_file', { path: 'a.txt' }), 'Fruit.')
  for (const [name, path] of [
    ['second', '/v1/responses'],
    ['third', '/v1/messages'],
  ]) {
    await pick(name)
    await latch.turn(() => latch.send('Are you there?'))
    expect(aimock.getLastRequest()).toMatchObject({ path, body: { model: name } })
    expect(JSON.stringify(aimock.getLastRequest().body)).toContain('apples')
  }
  await expect(latch.conversation.getByText('Still here.')).toHaveCount(2)
})

test('a stream that is cut after a call is tried again, and the call runs once', async ({
  latch,
  form,
  model,
  strictServer,
}) => {
  const write = {
    id: 'w',
    index: 0,
    function: { name: 'write_file', arguments: '{"path":"cut.txt","content":""}' },
  }
  const server = await strictServer((request, response) => {
    if (request.method === 'GET' || posts(server).length > 1) return relayTo(model.url)(request, response)
    response.writeHead(200, { 'Content-Type': 'text/event-stream' })
    response.end(
      `data: ${JSON.stringify({ choices: [{ delta: { content: 'Half a', tool_calls: [write] } }] })}\n\n`,
    )
  })
  await latch.start(FILES)
  await form.use({ url: server.url })
  await latch.chooseMode('Agent')
  await latch.chat('Write it', call('write_file', { path: 'whole.txt', content: 'x' }), 'Done.')

  expect(model.results()).toHaveLength(1)
  expect(await latch.exportedText()).toEqual({ ...FILES, 'whole.txt': 'x' })
  await expect(latch.conversation).not.toContainText('Half a')
})

test('a model that keeps failing gives way to the fallback, with a marker', async ({
  page,
  latch,
  form,
  model,
  strictServer,
}) => {
  const broken = await strictServer((_, response) =>
    sendJson(response, 503, { error: { message: 'Overloaded' } }),
  )
  await latch.start(FILES)
  await form.open()
  await form.field('Fallback').check()
  await form.press('Add another')
  await form.fill({ url: broken.url, key: 'other-key', name: 'broken' })
  await form.save()
  await expect(page.getByRole('button', { name: 'Answered by broken' })).toBeVisible()
  await latch.chat('Who is there?', 'The fallback.')

  await expect(latch.conversation).toContainText(/Overloaded.*Switched to scripted.*The fallback/s)
  expect(posts(broken).map(({ headers }) => headers.authorization)).toEqual(Array(3).fill('Bearer other-key'))
  expect(model.requests[0].headers.authorization).toBe('Bearer test-key')
})

test('a call that arrives as JSON in the text goes through the dispatcher, and never writes in Ask', async ({
  latch,
  model,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Ask')
  const write = JSON.stringify({ name: 'write_file', arguments: { path: 'a.txt', content: 'gone' } })
  await latch.chat('Look', JSON.stringify(read('a.txt')), `<tool_call>\n${write}\n</tool_call>`, 'I cannot.')

  expect(model.results()).toEqual([expect.stringContaining('apples'), expect.stringContaining('Ask')])
  expect(await latch.exportedText()).toEqual(FILES)
})

test('a server without CORS, or one that is down, gets a message with the origin and the setting', async ({
  latch,
  form,
  host,
  strictServer,
}) => {
  const server = await strictServer((_, response) => response.end(), { origin: 'null' })
  await latch.start(FILES)
  await form.use({ provider: 'Ollama', url: server.url })
  const last = latch.conversation.getByRole('alert').last()

  await latch.turn(() => latch.send('Hello?'))
  await expect(last).toContainText(`is running, but its CORS setting does not allow ${host.url}`)
  await expect(last).toContainText(`OLLAMA_ORIGINS=${host.url}`)

  await server.close()
  await latch.turn(() => latch.send('Hello?'))
  await expect(last).toContainText('not running')
  await expect(last).toContainText(`OLLAMA_ORIGINS=${host.url}`)
})

test('a key follows no redirect, and shows in no error', async ({
  page,
  latch,
  form,
  model,
  strictServer,
}) => {
  const logged = []
  page.on('console', (message) => logged.push(message.text()))
  const server = await strictServer((request, response) => {
    if (posts(server).length < 2)
      return response.writeHead(307, { Location: `${model.url}/chat/completions` }).end()
    sendJson(response, 401, { error: { message: `Bad: ${request.headers.authorization}` } })
  })
  await latch.start(FILES)
  await form.use({ url: server.url, key: 'sk-very-secret' })

  await latch.turn(() => latch.send('Hello?'))
  await expect(latch.conversation).toContainText('redirect')
  expect(model.requests).toEqual([])

  await latch.turn(() => latch.send('Hello?'))
  await expect(latch.conversation).toContainText('refused the API key (401: Bad: Bearer [key])')
  expect(logged.join()).not.toContain('sk-very-secret')
})
