import { text as readBody } from 'node:stream/consumers'
import { call, expect, test } from './support/latch'
import { listen } from './support/server'

const FILES = {
  'src/tax.js': '// Adds value added tax to a net price.\nexport const gross = (net) => net * 1.2\n',
  'src/pets.js': 'export function feedDog() {}\n',
  'credentials.json': '{ "tax": "hunter2" }\n',
}

const lastMessage = (model) => model.requests.at(-1).messages.findLast(({ role }) => role === 'user').content

/** Its vectors know one thing: that a puppy is a dog. */
async function startEmbeddings() {
  const requests = []
  const server = await listen(async (request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*')
    response.setHeader('Access-Control-Allow-Headers', 'authorization, content-type')
    if (request.method === 'OPTIONS') return void response.end()
    const { input } = JSON.parse(await readBody(request))
    requests.push({ input, key: request.headers.authorization })
    const data = input.map((text, index) => ({ index, embedding: /dog|puppy/i.test(text) ? [1, 0] : [0, 1] }))
    response.end(JSON.stringify({ data: data.reverse() }))
  })
  return { ...server, requests, inputs: () => requests.flatMap(({ input }) => input) }
}

async function useEmbeddings(page, latch, url, key) {
  await latch.button('Settings').click()
  await page.getByRole('dialog').getByText('Code search', { exact: true }).click()
  await page.getByLabel('Embeddings URL').fill(`${url}/v1`)
  await page.getByLabel('Embeddings model').fill('tiny')
  if (key) await page.getByLabel('Embeddings key').fill(key)
  await latch.button('Test and use').click()
}

test('a message carries strong matches once, and only the first carries the map', async ({
  latch,
  model,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Ask')
  const question = 'Where is tax added to the price?'
  // A message does not wait for an index that is not ready.
  await expect(async () => {
    await latch.button('New chat').click()
    await latch.chat(question, 'Here.')
    expect(lastMessage(model)).toContain('pets.js: feedDog')
    expect(lastMessage(model)).toContain('net * 1.2')
  }).toPass()
  await latch.chat(question, 'Still here.')
  expect(lastMessage(model)).not.toMatch(/feedDog|net \* 1\.2/)
})

test('search follows edits, and leaves secret files out', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const search = call('search_code', { query: 'tax' })
  await latch.chat(
    'Go',
    search,
    call('write_file', { path: 'rates.py', content: 'TAX_RATE = 20\n' }),
    search,
    'Done.',
  )
  const [before, , after] = model.results()
  expect(before).toMatch(/^src\/tax\.js:1-2 gross\n1\t\/\/ Adds/)
  expect(after).toContain('rates.py:1-1\n1\tTAX_RATE = 20')
  expect(JSON.stringify(model.requests)).not.toMatch(/hunter2|credentials\.json/)
})

test('names that the model guesses find a file that shares no word with the query', async ({
  latch,
  model,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Ask')
  const query = 'Mehrwertsteuer'
  await latch.chat(
    'Go',
    call('search_code', { query }),
    call('search_code', { query, names: 'salesTax vatRate' }),
    'Done.',
  )
  expect(model.results()).toEqual([
    expect.stringContaining('Nothing matches'),
    expect.stringMatching(/^src\/tax\.js/),
  ])
})

test("in Assess, the turn's throw-away copy is what is searched", async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Assess')
  const search = call('search_code', { query: 'walrus' })
  await latch.chat('Go', call('shell', { command: 'echo walrus > note.txt' }), search, 'Done.')
  await latch.chat('Again', search, 'Done.')
  expect(model.results().slice(-2)).toEqual([
    expect.stringContaining('note.txt'),
    expect.stringContaining('Nothing matches'),
  ])
})

test('embeddings find what keywords miss, and are sent each chunk once and no secret', async ({
  page,
  latch,
  model,
}) => {
  const embeddings = await startEmbeddings()
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  await useEmbeddings(page, latch, embeddings.url, 'embed-key')
  await expect(latch.button('Stop using embeddings')).toBeVisible()
  await page.keyboard.press('Escape')

  const search = call('search_code', { query: 'puppy' })
  await latch.chat('Go', search, call('write_file', { path: 'new.js', content: 'let a\n' }), search, 'Done.')
  expect(model.results()[0]).toMatch(/^src\/pets\.js/)
  const sent = embeddings.inputs().filter((text) => text.includes('\n'))
  expect(sent.map((text) => text.split('\n')[0])).toEqual(['src/pets.js', 'src/tax.js', 'new.js'])
  expect(new Set(embeddings.requests.map(({ key }) => key))).toEqual(new Set(['Bearer embed-key']))

  await embeddings.close()
  await latch.chat('Again', call('search_code', { query: 'tax' }), 'Done.')
  expect(model.results().at(-1)).toMatch(/^src\/tax\.js[^]*keywords only: .* did not answer/)

  const other = await startEmbeddings()
  await useEmbeddings(page, latch, other.url)
  await expect.poll(() => other.requests).toEqual([{ input: ['test'], key: undefined }])
  await other.close()
})

test('read_file gives the text of a PDF, and says when one is broken', async ({ page, latch, model }) => {
  await page.setContent('<p>Refunds take five days.</p><p style="break-before: page">Café</p>')
  await latch.start({ 'terms.pdf': await page.pdf(), 'broken.pdf': 'no' })
  await latch.chooseMode('Ask')
  await latch.chat(
    'Go',
    call('read_file', { path: 'terms.pdf' }),
    call('read_file', { path: 'broken.pdf' }),
    'Done.',
  )
  expect(model.results()[0]).toMatch(/Refunds take five days[^]*Page 2 of 2[^]*Café/)
  expect(model.results()[1]).toContain('The PDF cannot be read')
})
