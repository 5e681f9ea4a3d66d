import { randomBytes } from 'node:crypto'
import { call, drive, expect, test } from './support/latch'

const create = (path, content = 'x') => call('write_file', { path, content })
const lastSent = (model) => model.requests.at(-1).messages.at(-1).content

/** Answers as providers do: with a 400, unless every call is followed by its result. */
function pairedOnly({ messages }) {
  const made = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id))
  const answered = messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])
  return made.length > 0 && String(made) === String(answered)
    ? 'All paired.'
    : { status: 400, message: 'Unpaired.' }
}

const workerNamed = (page, name) => page.workers().findLast((worker) => worker.url().includes(`/${name}-`))

test('Stop keeps what was applied and said, and hangs up on the model', async ({ latch, model }) => {
  await latch.start({ a: 'a' })
  await latch.chooseMode('Agent')
  model.says(create('b'), { text: 'Half a thought', hang: true })
  await latch.send('Go.')
  await expect(latch.conversation).toContainText('Half a thought')
  await latch.turn(() => latch.button('Stop').click())
  await expect(latch.conversation).toContainText('Half a thought')
  await expect(latch.conversation).toContainText('1 file changed')
  await expect.poll(() => model.requests[1].closedAt).toBeDefined()
  expect(await latch.exportedText()).toEqual({ a: 'a', b: 'x' })
})

test('Stop ends a search that would run for ever, and the next search works', async ({ latch, model }) => {
  await latch.start({ a: `${'a'.repeat(60)}!` })
  model.says(call('grep', { pattern: '(a+)+$' }))
  await latch.send('Is it there?')
  await expect(latch.conversation).toContainText('(a+)+$')
  await latch.turn(() => latch.button('Stop').click())
  await latch.chat('And now?', call('grep', { pattern: '!' }), 'Yes.')
  expect(model.results()).toEqual([expect.stringContaining('Interrupted'), expect.stringContaining('a:1:')])
})

for (const interruption of ['Stop', 'a reload', "the agent's thread dying", "the workspace's thread dying"]) {
  test(`after ${interruption} between two calls, nothing is lost or run again and the chat goes on`, async ({
    latch,
    model,
    page,
  }) => {
    await latch.start({ a: 'a' })
    await latch.chooseMode('Build')
    model.says({ calls: [...create('first').calls, ...create('second').calls] })
    await latch.send('Go.')
    await latch.button('Allow').click()
    await expect(latch.files).toContainText('first')
    await expect(latch.button('Allow')).toBeVisible()

    const kill = (name) => workerNamed(page, name).evaluate(() => void setTimeout(() => self.close()))
    if (interruption === 'Stop') await latch.button('Stop').click()
    else if (interruption === 'a reload') await page.reload()
    else await kill(interruption.includes('agent') ? 'agent' : 'workspace')

    await expect(latch.conversation).toContainText('1 file changed')
    await expect(latch.button('Allow')).toBeHidden()
    await latch.chat('hi', pairedOnly)
    await expect(latch.conversation).toContainText('All paired.')
    expect(await latch.exportedText()).toEqual({ a: 'a', first: 'x' })
  })
}

test('a tab that is killed in mid-stream keeps its finished turns, and the chat goes on', async ({
  latch,
  model,
  page,
  context,
}) => {
  await latch.start({ a: 'a' })
  await latch.chooseMode('Agent')
  await latch.chat('Go.', create('first'), 'First is done.')
  model.says(create('second'), { text: 'Half a thought', hang: true })
  await latch.send('Go on.')
  await expect(latch.conversation).toContainText('Half a thought')

  const [address, other] = [page.url(), await context.newPage()]
  const crashed = page.waitForEvent('crash')
  ;(await context.newCDPSession(page)).send('Page.crash').catch(() => {})
  await crashed
  await other.goto(address)
  const reopened = drive(other, model)
  await expect(reopened.conversation.locator('[data-turn-end]')).toHaveCount(2)
  await reopened.chat('hi', pairedOnly)
  await expect(reopened.conversation).toContainText(/First is done\..*All paired\./)
  expect(await reopened.exportedText()).toEqual({ a: 'a', first: 'x', second: 'x' })
})

test('a second tab follows, cannot send, and can take over', async ({ latch, model, page, context }) => {
  await latch.start({ a: 'a' })
  const other = await context.newPage()
  const second = drive(other, model)
  await other.goto(page.url())
  await expect(second.button('Take over')).toBeVisible()

  await latch.chooseMode('Agent')
  await latch.chat('Go.', create('from-first'), 'First is done.')
  await expect(second.conversation).toContainText('First is done.')
  await expect(second.files).toContainText('from-first')

  await second.button('Take over').click()
  await expect(latch.button('Take over')).toBeVisible()
  await second.chooseMode('Agent')
  await second.chat('Go on.', create('from-second'), 'Second is done.')
  await other.close()
  await expect(latch.button('Take over')).toBeHidden()
  await expect(latch.conversation).toContainText('Second is done.')
  expect(Object.keys(await latch.exported()).sort()).toEqual(['a', 'from-first', 'from-second'])
})

test('with the storage full, the failure is shown and finished turns survive', async ({
  latch,
  page,
  host,
}) => {
  const browser = await page.context().newCDPSession(page)
  await browser.send('Storage.overrideQuotaForOrigin', { origin: host.url, quotaSize: 1_000_000 })
  await latch.start({ a: 'a' })
  await latch.chooseMode('Agent')
  await latch.chat('Go.', create('kept'), 'Kept.')
  await latch.chat('Go on.', create('huge', randomBytes(2_000_000).toString('base64')))
  await expect(page.getByText(/Not saved: the browser's storage is full/).first()).toBeVisible()

  await page.reload()
  await expect(latch.conversation).toContainText('Kept.')
  expect(await latch.exportedText()).toEqual({ a: 'a', kept: 'x' })
})

test('a message carries the rules once, what it mentions, and never a secret file', async ({
  latch,
  model,
}) => {
  await latch.start({
    'agents.md': '\uFEFFUse tabs.\r\n',
    'CLAUDE.md': 'Write tests.',
    '.codebuddy/rules.md': 'Be kind.',
    'api/AGENTS.md': 'Version every route.',
    'api/my notes.txt': 'Remember the milk.',
    'web/AGENTS.md': 'Not relevant.',
    '.env': 'KEY=hunter2',
  })
  await latch.chat('What do @"api/my notes.txt" and @.env say?', 'Milk.')
  for (const text of [
    'Use tabs.\n',
    'Write tests.',
    'Be kind.',
    'Version every route.',
    'Remember the milk.',
  ]) {
    expect(lastSent(model)).toContain(text)
  }
  expect(lastSent(model)).not.toMatch(/hunter2|Not relevant/)
  await latch.chat('Anything else?', 'No.')
  expect(lastSent(model)).not.toContain('Use tabs.')
})

test('a message carries the selection in the editor', async ({ latch, model, page }) => {
  await latch.start({ 'a.txt': 'first line\nsecond line\n' })
  await latch.files.getByText('a.txt').click()
  await page.locator('.cm-line').first().click()
  await page.keyboard.press('Home')
  await page.keyboard.press('Shift+End')
  await latch.chat('What is this?', 'A line.')
  expect(lastSent(model)).toContain('name="a.txt:1-1">\nThe user has selected:\nfirst line\n')
})

test('a model with an 8k window reads a 1 MB line and finishes its task', async ({ latch, model }) => {
  await latch.start({ 'big.json': 'x'.repeat(2 ** 20), 'long.txt': 'some words\n'.repeat(9000) })
  await latch.chooseMode('Agent')
  const replies = [
    call('read_file', { path: 'big.json' }),
    call('read_file', { path: 'long.txt' }),
    create('out'),
    'Finished.',
  ]
  const overflow = { status: 400, message: "This model's maximum context length is 8192 tokens." }
  model.otherwise(({ messages, tools }) =>
    JSON.stringify([messages, tools]).length / 4 > 8192 ? overflow : replies.shift(),
  )
  await latch.chat('Go.')
  await expect(latch.conversation).toContainText('Finished.')
  expect(await latch.exportedText()).toHaveProperty('out')
})

test('/compact summarises the chat for the model, and the user still sees all of it', async ({
  latch,
  model,
}) => {
  await latch.start({ a: 'a' })
  await latch.chat('What is the first question?', 'The first answer.')
  model.says('They asked one thing.')
  await latch.send('/compact')
  await expect(latch.conversation).toContainText(/compacted|summar/i)
  await latch.chat('And the second?', 'The second answer.')
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('They asked one thing.')
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain('The first answer.')
  await expect(latch.conversation).toContainText('The first answer.')
})

test('instructions and schemas stay within their budgets', async ({ latch, model }) => {
  await latch.start({ a: 'a' })
  for (const [mode, budget] of Object.entries({ Ask: 7000, Build: 15_000 })) {
    await latch.chooseMode(mode)
    await latch.chat('Hello.', 'Hello.')
    const { messages, tools } = model.requests.at(-1)
    expect(messages[0].content.length + JSON.stringify(tools).length).toBeLessThanOrEqual(budget)
  }
})
