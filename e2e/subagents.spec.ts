import { call, expect, test } from './support/reach'

const task = (agent, prompt) => ['task', { agent, prompt }]
const write = call('write_file', { path: 'new.txt', content: 'new' })

test.beforeEach(async ({ latch }) => {
  await latch.start({ 'a.txt': 'alpha' })
  await latch.chooseMode('Agent')
})

test('only Build and Agent can start a subagent', async ({ latch, model }) => {
  for (const mode of ['Ask', 'Plan', 'Prepare', 'Assess']) {
    await latch.chooseMode(mode)
    await latch.chat('Go.', { calls: [task('general', 'Write.')] }, 'Done.')
    expect(model.toolNames()).not.toContain('task')
    expect(model.results().at(-1)).toContain('cannot start subagents')
  }
})

test("a subagent starts fresh, asks as its parent would, and its work is in the turn's receipt", async ({
  latch,
  model,
  answering,
}) => {
  await latch.chooseMode('Build')
  await latch.chat('The password is swordfish.', 'Noted.')
  await answering('Allow', 'new.txt', { calls: [task('general', 'Write the file.')] }, write, 'Wrote it.')
  const first = model.requests.find(({ messages }) => messages[1].content === 'Write the file.')
  expect(JSON.stringify(first.messages)).not.toContain('swordfish')
  expect(first.tools.map((tool) => tool.function.name)).not.toContain('task')
  expect(model.results()).toEqual(['Wrote it.'])

  await expect(latch.conversation.getByText('Wrote it.')).toBeHidden()
  await latch.conversation.getByText('What the general subagent did').click()
  await expect(latch.conversation.getByText('Wrote it.')).toBeVisible()
  await expect(latch.conversation).toContainText('1 file changed')
})

test('each subagent has its own folder and variables, and shares /tmp', async ({ latch, model }) => {
  const shell = (command) => call('shell', { command })
  const look = shell('echo $PWD ${WHO:-nobody} $(cat /tmp/log)')
  const settle = (who) =>
    shell(`mkdir /project/${who}; cd /project/${who}; export WHO=${who}; echo ${who} >> /tmp/log`)
  const report = ({ messages }) => messages.at(-1).content
  const subagent = (...steps) => [{ calls: [task('general', 'Look.')] }, ...steps, look, report]
  await latch.chat('Go.', settle('parent'), ...subagent(settle('child')), ...subagent(), look, 'Done.')
  expect(
    model
      .results()
      .slice(1)
      .map((text) => text.split('\n')[0]),
  ).toEqual([
    '/project/child child parent child',
    '/project nobody parent child',
    '/project/parent parent parent child',
  ])
})

test('readers run side by side, and cannot write', async ({ latch, model }) => {
  let arrive
  const bothArrived = new Promise((done) => (arrive = done))
  const report = ({ messages }) => `Was told: ${messages.at(-1).content}`
  await latch.chat(
    'Review.',
    { calls: [task('reviewer', 'One.'), task('security auditor', 'Two.')] },
    () => bothArrived.then(() => write),
    () => (arrive(), write),
    report,
    report,
    'Done.',
  )
  expect(model.results()).toEqual([
    expect.stringContaining('was refused'),
    expect.stringContaining('was refused'),
  ])
  expect(await latch.exportedText()).toEqual({ 'a.txt': 'alpha' })
})

test("Stop ends a subagent's request, and keeps what it wrote in the receipt", async ({ latch, model }) => {
  model.says({ calls: [task('debugger', 'Find it.')] }, write, { text: 'Thinking', hang: true })
  await latch.turn(async () => {
    await latch.send('Go.')
    await expect.poll(() => model.requests.length).toBe(3)
    await latch.button('Stop').click()
  })
  await expect.poll(() => model.requests[2].closedAt).toBeDefined()
  await expect(latch.conversation).toContainText('1 file changed')
})

test("a subagent that repeats itself is stopped by the turn's limits", async ({ latch, model }) => {
  model.otherwise(call('read_file', { path: 'a.txt' }))
  await latch.chat('Go.', { calls: [task('code-analyser', 'Read.')] })
  expect(model.requests.length).toBeLessThan(12)
  await expect(latch.conversation).toContainText(/same|repeat/i)
})
