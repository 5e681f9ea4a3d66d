import { call, expect, test } from './support/latch'
import { inSettings } from './support/settings'

const create = (path, content = 'x') => call('write_file', { path, content })

test('a reload goes back to the default mode', async ({ latch, page }) => {
  await latch.start({ a: 'a' })
  await inSettings(page, 'Permissions', (dialog) => dialog.getByLabel('Default mode').selectOption('Plan'))
  await latch.chooseMode('Agent')
  await page.reload()
  await expect(latch.mode).toContainText('Plan')
})

test('the restricted profile makes Agent ask', async ({ latch, page, model }) => {
  await latch.start({ a: 'a' })
  await inSettings(page, 'Permissions', (dialog) =>
    dialog.getByLabel('Permission profile').selectOption('Restricted'),
  )
  await latch.chooseMode('Agent')
  model.says(create('b'), 'Fine.')
  await latch.send('Go.')
  await latch.turn(() => latch.button('Deny').click())
  expect(await latch.exportedText()).toEqual({ a: 'a' })
})

test('with edits off, neither a tool nor a command writes', async ({ latch, page, model }) => {
  await latch.start({ a: 'a' })
  await inSettings(page, 'Permissions', (dialog) => dialog.getByLabel('Allow edits').uncheck())
  await latch.chooseMode('Agent')
  await latch.chat('Go.', create('b'), call('shell', { command: 'echo x > c' }), 'Fine.')
  expect(model.results()).toEqual([
    expect.stringContaining('switched edits off'),
    expect.stringMatching(/read-only/i),
  ])
  expect(await latch.exportedText()).toEqual({ a: 'a' })
})

test('secret files are absent from every tool until the user allows them', async ({ latch, page, model }) => {
  await latch.start({ '.env': 'KEY=hunter2', a: 'a' })
  await latch.chooseMode('Agent')
  const looks = [
    call('read_file', { path: '.env' }),
    call('grep', { pattern: 'KEY' }),
    call('search_code', { query: 'KEY' }),
    call('shell', { command: 'cat .env; git show HEAD:.env; git log -p; grep -r KEY .' }),
    call('shell', { command: `node -p "fs.readFileSync('.env', 'utf8')"` }),
  ]
  await latch.chat('What is the KEY?', ...looks, 'Nothing.')
  expect(JSON.stringify(model.requests.at(-1).messages)).not.toContain('hunter2')

  await inSettings(page, 'Permissions', (dialog) =>
    dialog.getByLabel('Let the agent see secret files').check(),
  )
  await latch.chat('And now?', looks[0], 'There.')
  expect(model.results().at(-1)).toContain('hunter2')

  model.says(call('shell', { command: 'echo wait""ing; sleep 600; cat .env' }))
  await latch.turn(async () => {
    await latch.send('Later.')
    await expect(latch.conversation).toContainText('waiting')
    await inSettings(page, 'Permissions', (dialog) =>
      dialog.getByLabel('Let the agent see secret files').uncheck(),
    )
  })
  await expect(latch.conversation).toContainText('Stopped')
})

test('the limit on deletions holds for all that a turn does, commands too', async ({
  latch,
  page,
  model,
}) => {
  await latch.start({ a: 'a', b: 'b', c: 'c' })
  await inSettings(page, 'Modes', async (dialog) => {
    await dialog.getByLabel('Settings for').selectOption('Agent')
    await dialog.getByLabel('Most files that a turn may delete').fill('1')
  })
  await latch.chooseMode('Agent')
  const tidy = [
    call('delete_file', { path: 'a' }),
    call('shell', { command: 'rm b' }),
    call('move_file', { from: 'c', to: 'd' }),
  ]
  await latch.chat('Tidy up.', ...tidy, 'Done.')
  expect(model.results()[1]).toContain('allows at most 1')
  expect(await latch.exportedText()).toEqual({ b: 'b', d: 'c' })
})

test("a mode's persona, parameters, tool switches and threshold apply to that mode alone", async ({
  latch,
  page,
  model,
}) => {
  await latch.start({ a: 'a' })
  await inSettings(page, 'Modes', async (dialog) => {
    await dialog.getByLabel('Settings for').selectOption('Build')
    await dialog.getByLabel('Persona').fill('Speak like a pirate.')
    await dialog.getByLabel('Temperature').fill('0.2')
    await dialog.getByLabel('Accept edits under').fill('3')
    await dialog.getByLabel('delete_file').selectOption('Deny')
  })
  await latch.chooseMode('Build')
  await latch.chat('Go.', create('small', 'one\ntwo\n'), 'Arr.')
  expect(model.requests[0]).toMatchObject({ temperature: 0.2 })
  expect(model.requests[0].messages[0].content).toMatch(/The mode is Build.*Speak like a pirate/s)
  expect(model.toolNames()).not.toContain('delete_file')
  expect(await latch.exportedText()).toHaveProperty('small')

  await latch.chooseMode('Agent')
  await latch.chat('Go.', 'Done.')
  expect(model.requests.at(-1).messages[0].content).not.toContain('pirate')
  expect(model.toolNames()).toContain('delete_file')
})
