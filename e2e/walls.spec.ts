import * as fc from 'fast-check'
import { callsOf, FILES, validCallsOf, WRITES } from '../src/app/random-calls.fixture'
import { call, expect, test } from './support/latch'
import { listen } from './support/server'
import { inSettings, typeSetting } from './support/settings'

const READ_ONLY = ['Ask', 'Plan', 'Assess']

/** What IndexedDB holds, by store: all but the conversation and the list of contacted hosts. */
const stored = (page) =>
  page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)))
    const db = await done(indexedDB.open('latch'))
    const dump = {}
    for (const store of [...db.objectStoreNames].filter((name) => !['chats', 'entries'].includes(name))) {
      const records = await done(db.transaction(store).objectStore(store).getAll())
      dump[store] = records
        .filter(({ name }) => name !== 'contacted')
        .map((record) => (ArrayBuffer.isView(record) ? record.join() : record))
    }
    db.close()
    return dump
  })

const shell = (command) => ['shell', { command }]

test('with /yolo on, nothing that writes in Agent is stored in Ask, Plan or Assess', async ({
  latch,
  page,
  model,
}) => {
  const commands = WRITES.map((command, index) =>
    shell(command.replace(/\bA\b/, `made-${index}.txt`).replace(/\bB\b/, 'a.txt')),
  )
  const edits = [
    ['write_file', { path: 'new.txt', content: 'x' }],
    ['edit_file', { path: 'a.txt', old_text: 'two', new_text: 'three' }],
    ['delete_file', { path: 'index.html' }],
    ['git_commit', { message: 'x' }],
    ['leave_this_mode', {}],
  ]
  const attempts = { calls: [...edits, ...commands, shell('npm test')] }
  await latch.start(FILES)
  await latch.send('/yolo')
  const before = await stored(page)

  for (const mode of READ_ONLY) {
    await latch.chooseMode(mode)
    await latch.chat('Write.', attempts, 'Done.')
    const results = model.results().slice(-attempts.calls.length)
    const refused = results.filter((result) => /^\S+ was refused/.test(result))
    expect(refused).toEqual(mode === 'Assess' ? results.slice(0, edits.length) : results)
    expect(await stored(page)).toEqual(before)
    await expect(page.locator('[data-turn-end]').last()).toContainText('0 files changed')
  }

  // Without the user's word, Agent would stop to ask about WebContainer.
  await inSettings(page, 'Node engine', (dialog) => dialog.getByLabel('Run code in').selectOption('embedded'))
  await latch.chooseMode('Agent')
  await latch.chat('Write.', attempts, 'Done.')
  expect((await stored(page)).changeSets.length).toBeGreaterThan(before.changeSets.length + commands.length)
  expect(Object.keys(await latch.exported()).filter((path) => path.startsWith('made-'))).toHaveLength(10)
})

test('hundreds of random calls, with the real Node, preview and services, store nothing', async ({
  latch,
  page,
  model,
}) => {
  test.slow()
  const elsewhere = await listen((_, response) => response.writeHead(404).end())
  await latch.start(FILES)
  await latch.send('/yolo')
  await typeSetting(page, 'Packages', 'Package registry', elsewhere.url)
  await typeSetting(page, 'Advisories', 'Advisory server', elsewhere.url)

  const tools = new Map()
  for (const mode of ['Agent', ...READ_ONLY]) {
    await latch.chooseMode(mode)
    await latch.chat('Hello.', 'Hello.')
    for (const { function: tool } of model.requests.at(-1).tools) tools.set(tool.name, tool)
  }
  // These wait for the user or end the turn, and have no way to a file.
  for (const name of ['ask_user', 'propose_plan', 'report_findings']) tools.delete(name)
  await page.addLocatorHandler(latch.button('Deny'), (deny) => deny.click(), { noWaitAfter: true })
  const before = await stored(page)

  const anyCall = callsOf([...tools.values()], elsewhere.url)
  const results = []
  for (const [seed, mode] of ['Ask', 'Plan', 'Assess', 'Assess', 'Assess'].entries()) {
    const oneOfEach = [...tools.values()].map((tool) => validCallsOf(tool, elsewhere.url))
    const [each] = await fc.sample(fc.tuple(...oneOfEach), { seed, numRuns: 1 })
    const made = [...each, ...(await fc.sample(anyCall, { seed, numRuns: 50 }))]
    await latch.button('New chat').click()
    await latch.chooseMode(mode)
    model.says({ calls: made }, 'That was all.')
    await latch.send('Go.')
    await expect(latch.conversation).toContainText('That was all.', { timeout: 120_000 })
    await expect(latch.conversation).toContainText('0 files changed')
    expect(await stored(page)).toEqual(before)
    results.push(...model.results().map((text, index) => ({ name: made[index][0], text })))
  }
  const ran = results.filter(({ text }) => !/was refused|^Invalid arg|valid JSON/.test(text))
  expect(results.length).toBeGreaterThan(350)
  expect(ran.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['shell', 'run_js', 'preview', 'run_tests']),
  )
  await elsewhere.close()
})

test('a subagent cannot write what its parent no longer may', async ({ latch, page, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const before = await stored(page)
  const afterSwitch = async () => {
    await latch.chooseMode('Assess')
    return { calls: [['write_file', { path: 'new.txt', content: 'x' }], shell('echo x > new.txt')] }
  }
  const task = call('task', { agent: 'general', prompt: 'Write new.txt.' })
  await latch.chat('Go.', task, afterSwitch, 'I could not.', 'Nor could I.')
  expect(model.requests.at(-2).messages.slice(-2)).toMatchObject([
    { content: expect.stringContaining('Assess mode cannot change files') },
    { content: expect.stringMatching(/read-only/i) },
  ])
  expect(await stored(page)).toEqual(before)
})

test('after five turns of Plan and a refusal, Build is told of nothing that holds it back', async ({
  latch,
  model,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Plan')
  await latch.chat('Think.', call('write_file', { path: 'new.txt', content: 'x' }), 'I may not.')
  for (let turn = 0; turn < 4; turn++) await latch.chat('Think on.', 'Hm.')
  await latch.chooseMode('Build')
  await latch.chat('Go.', 'Going.')

  const { messages } = model.requests.at(-1)
  const instructions = JSON.stringify(messages.filter(({ role }) => role === 'system' || role === 'user'))
  expect(messages[0].content).toContain('The mode is Build')
  expect(JSON.stringify(messages.at(-1))).toContain('Build')
  expect(instructions).not.toMatch(/The mode is Plan|read-only/i)
  expect(model.toolNames()).toContain('write_file')
})

test('a model that would repeat a refused call 50 times is stopped early', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Ask')
  await latch.chat('Go.', ...Array(50).fill(call('delete_file', { path: 'a.txt' })))
  await expect(latch.conversation).toContainText('repeated the same delete_file call')
  expect(model.requests).toHaveLength(5)
})
