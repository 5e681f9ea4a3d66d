import { call, expect, test } from './support/reach'
import { zipOf } from './support/zip'

const NOTE = `Deploys go through staging. ${'Then wait. '.repeat(40)}Last step: tag it.`

const sent = (model) =>
  model.requests
    .at(-1)
    .messages.flatMap(({ role, content }) => (role === 'user' ? [content] : []))
    .join('\n')

async function openAnother({ page, latch }, name, files) {
  await page.goto('./')
  await latch.importZip(zipOf(files), `${name}.zip`)
  await expect(latch.message).toBeVisible()
}

test('every mode reads memory in a later chat, once, and read-only modes cannot change it', async ({
  page,
  latch,
  model,
}) => {
  await latch.start({ a: 'a' })
  await latch.chooseMode('Build')
  const remember = (title, text) => call('remember', { title, text })
  await latch.chat('Remember.', remember('Indent', 'Use tabs.'), remember('Deploy', NOTE), 'Done.')
  await page.reload()

  for (const mode of ['Ask', 'Plan', 'Assess']) {
    await latch.button('New chat').click()
    await latch.chooseMode(mode)
    await latch.chat(
      'Hello.',
      remember('Indent', 'Use spaces.'),
      call('recall', { title: 'deploy' }),
      'Done.',
    )
    expect(model.results()).toEqual([
      expect.stringContaining('cannot change memory'),
      expect.stringContaining(NOTE),
    ])
    expect(sent(model)).toContain('Indent: Use tabs.')
    expect(sent(model)).not.toContain('Last step')
  }
  await latch.chat('Again.', 'Done.')
  expect(sent(model).match(/Use tabs/g)).toHaveLength(1)
})

test("a turn's receipt lists what it and its subagents changed in memory", async ({ page, latch }) => {
  await latch.start({ a: 'a' })
  await latch.chooseMode('Build')
  const remember = (title, text) => call('remember', { title, text })
  const delegated = [
    call('task', { agent: 'general', prompt: 'Note it.' }),
    remember('Port', 'It is 8123.'),
    'Noted.',
  ]
  await latch.chat('Remember.', remember('Indent', 'Use tabs.'), ...delegated, 'Done.')
  await latch.chat('Forget.', remember('Indent', ''), remember('Unknown', ''), 'Done.')
  await page.reload()

  const receipts = page.locator('[data-turn-end]')
  await expect(receipts.first().locator('summary')).toHaveText([
    'Saved the memory “Indent”',
    'Saved the memory “Port”',
  ])
  await expect(receipts.last().locator('summary')).toHaveText(['Deleted the memory “Indent”'])
  await receipts.getByText('“Port”').click()
  await expect(receipts.first()).toContainText('It is 8123.')
})

test('the user can add, edit and delete a memory, and the chat hears of it', async ({
  page,
  latch,
  model,
  inSettings,
}) => {
  await latch.start({ a: 'a' })
  await inSettings('Memory', async (dialog) => {
    await latch.button('Add memory').click()
    await dialog.getByLabel('Title').fill('Indent')
    await dialog.getByLabel('Text').fill('Use tabs.')
    await latch.button('Keep memory').click()
    await latch.button('Edit memory').click()
    await dialog.getByLabel('Title').fill('Style')
    await dialog.getByLabel('Text').fill('Use spaces.')
    await latch.button('Keep memory').click()
    await expect(latch.button('Edit memory')).toHaveCount(1)
  })
  await latch.chat('Hello?', 'Hello.')
  expect(sent(model)).toContain('Style: Use spaces.')
  expect(sent(model)).not.toContain('tabs')

  await inSettings('Memory', async (dialog) => {
    await latch.button('Delete memory').click()
    await page
      .getByRole('dialog', { name: 'Delete this memory?' })
      .getByRole('button', { name: 'Delete' })
      .click()
    await expect(dialog).toContainText('Nothing yet')
  })
  await latch.chat('And now?', 'Hello.')
  expect(model.requests.at(-1).messages.at(-1).content).toContain('Nothing.')
})

test('shared memory asks even in Agent, and is all that another project sees', async ({
  page,
  latch,
  model,
  answering,
}) => {
  await latch.start({ a: 'a' })
  await latch.chooseMode('Agent')
  const [own, shared] = [
    { title: 'Port', text: 'It is 8123.' },
    { title: 'Tone', text: 'Be brief.', shared: true },
  ]
  await answering('Allow', 'all your projects share', call('remember', own), call('remember', shared))
  await openAnother({ page, latch }, 'second', { b: 'b' })
  await latch.chat('Hello?', 'Hello.')
  expect(sent(model)).toContain('Be brief.')
  expect(sent(model)).not.toContain('8123')
})

test('reading another project asks first in any mode, and leaves out its secret files', async ({
  page,
  latch,
  model,
  answering,
}) => {
  await latch.start({ 'src/app.ts': 'theirs', '.env': 'KEY=hidden' })
  await openAnother({ page, latch }, 'second', { 'src/app.ts': 'ours', b: 'b' })
  const read = (path) => call('read_project', { name: 'Project', path })

  for (const mode of ['Ask', 'Agent']) {
    await latch.chooseMode(mode)
    await answering('Deny', 'read your project “project”', read('src/app.ts'))
  }
  expect(model.results().join()).not.toContain('theirs')

  await answering('Allow', 'read your project “project”', read(), read('src/app.ts'), read('.env'))
  expect(model.results().slice(-3)).toEqual([
    'src/',
    '1\ttheirs',
    expect.stringContaining('hidden: secret files'),
  ])
  await latch.chat('Again.', read('src/app.ts'), call('read_file', { path: 'src/app.ts' }), 'Done.')
  expect(model.results().slice(-2)).toEqual(['1\ttheirs', '1\tours'])
})

test('the budgets hold with search, notes, another project and automations all on offer', async ({
  page,
  latch,
  model,
  inSettings,
}) => {
  await latch.start({ a: 'a' })
  await openAnother({ page, latch }, 'second', { b: 'b' })
  await inSettings('Web', async (dialog) => {
    await dialog.getByLabel('Search service').fill(model.url)
    await dialog.getByLabel('Search key').fill('key')
    await latch.button('Use this key').click()
  })
  await latch.button('Automations').click()
  await latch.chooseMode('Build')
  await latch.chat('Remember.', call('remember', { title: 'Deploy', text: NOTE }), 'Done.')
  for (const [mode, budget] of Object.entries({ Ask: 7000, Build: 15_000 })) {
    await latch.chooseMode(mode)
    await latch.chat('Hello.', 'Hello.')
    const { messages, tools } = model.requests.at(-1)
    expect(model.toolNames()).toEqual(expect.arrayContaining(['web_search', 'recall', 'read_project']))
    expect(messages[0].content.length + JSON.stringify(tools).length).toBeLessThanOrEqual(budget)
  }
})
