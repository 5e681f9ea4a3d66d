import { modelForm } from './support/providers'
import { call, expect, test as base } from './support/reach'
import { openTerminal } from './support/terminal'

const FAILING = "import test from 'node:test'\ntest('fails', () => { throw new Error('no') })\n"
const WRITE = call('write_file', { path: 'report.md', content: 'Report' })

const test = base.extend({
  automations: ({ page, latch, model }, use) => {
    const row = (title) =>
      page
        .getByRole('region', { name: 'Accepted automations' })
        .getByRole('group', { name: title, exact: true })
    const propose = (title, proposal) =>
      latch.chat(
        'Automate it.',
        call('propose_automation', { title, prompt: `Job: ${title}`, ...proposal }),
        'Proposed.',
      )
    return use({
      row,
      propose,
      async add(title, proposal) {
        await propose(title, proposal)
        await latch.button('Accept automation').click()
        await expect(row(title)).toBeVisible()
      },
      runNow: (title) => row(title).getByRole('button', { name: 'Run now' }).click(),
      /** The title of each run so far, by the first request that it sent. */
      started: () =>
        model.requests.flatMap(
          ({ messages }) => (messages.length === 2 && /Job: (\w+)/.exec(messages[1].content)?.[1]) || [],
        ),
    })
  },
})

test.beforeEach(async ({ latch }) => {
  await latch.start({ 'a.test.mjs': FAILING, a: 'a' })
  await latch.chooseMode('Agent')
  await latch.button('Automations').click()
})

test('only Build and Agent, in the Automations thread, can propose one', async ({ latch, model }) => {
  const toolsIn = async (mode) => {
    await latch.chooseMode(mode)
    await latch.chat('Hello.', 'Hello.')
    return JSON.stringify(model.requests.at(-1).tools)
  }
  const build = await toolsIn('Build')
  expect(build).toContain('propose_automation')
  expect(await toolsIn('Agent')).toBe(build)
  expect(await toolsIn('Prepare')).not.toContain('propose_automation')
  await latch.button('Code').click()
  expect(await toolsIn('Build')).not.toContain('propose_automation')
})

test('a run is logged with its receipt, and has no more rights than the mode on screen', async ({
  page,
  latch,
  model,
  automations,
}) => {
  await automations.add('Report', { trigger: 'hand', mode: 'agent' })
  await page.reload()
  await latch.button('Automations').click()
  const row = automations.row('Report')

  await latch.chooseMode('Ask')
  model.says(WRITE, 'Could not.')
  await automations.runNow('Report')
  await expect(row).toContainText('Done · 0 files changed')
  expect(model.results()).toEqual([expect.stringContaining('Ask mode cannot change files')])

  await latch.chooseMode('Auto')
  model.says(WRITE, 'Wrote it.')
  await automations.runNow('Report')
  await latch.button('Show').click()
  await latch.button('Allow').click()
  await expect(row).toContainText('Done · 1 file changed')
  await expect(latch.button('Undo turn')).toBeVisible()
  expect(await latch.exportedText()).toHaveProperty(['report.md'], 'Report')
})

test('commits and failed tests start accepted automations, which do not start each other', async ({
  page,
  model,
  inSettings,
  automations,
}) => {
  await inSettings('Node engine', (dialog) => dialog.getByRole('combobox').selectOption('embedded'))
  await automations.add('Commit', { trigger: 'commit', mode: 'agent' })
  await automations.add('Tests', { trigger: 'failed-tests', mode: 'agent' })
  await automations.add('Last', { trigger: 'hand', mode: 'ask' })
  await automations.propose('Unaccepted', { trigger: 'commit', mode: 'agent' })
  const provoke = (file) => [
    call('shell', { command: `echo x > ${file} && git add -A && git commit -m ${file}` }),
    call('shell', { command: 'node --test' }),
    'Done.',
  ]

  const terminal = await openTerminal(page)
  model.says(...provoke('one'))
  await terminal.run('echo b > b && git add -A && git commit -m mine')
  await expect(automations.row('Commit')).toContainText('Done · 1 file changed', { timeout: 60_000 })
  expect(model.results()).toEqual([expect.stringContaining('one'), expect.stringContaining('fail 1')])

  model.says(...provoke('two'))
  await terminal.run('node --test')
  await expect(automations.row('Tests')).toContainText('Done · 1 file changed', { timeout: 60_000 })

  await terminal.run('git checkout -b older HEAD~1')
  // Runs start in order, so any that was triggered would come before this one.
  await automations.runNow('Last')
  await expect(automations.row('Last')).toContainText('Done')
  expect(automations.started()).toEqual(['Commit', 'Tests', 'Last'])
})

test('a schedule runs when it is due, once, and is switched off at the spending cap', async ({
  page,
  model,
  inSettings,
  automations,
}) => {
  await modelForm(page).use({ url: model.url, 'Input price': 10, 'Output price': 100 })
  await inSettings('Usage and cost', (dialog) =>
    dialog.getByLabel('Spending cap for a turn').pressSequentially('0.05'),
  )
  await automations.add('Hourly', { trigger: 'schedule', every_minutes: 60, mode: 'ask' })
  const row = automations.row('Hourly')
  await expect(row).toContainText('Every 1 hour')
  expect(automations.started()).toEqual([])

  model.says({ ...call('read_file', { path: 'a' }), usage: { prompt_tokens: 9000, completion_tokens: 0 } })
  await page.clock.setSystemTime(Date.now() + 5 * 3600_000)
  await expect(row).toContainText('Reached a limit', { timeout: 60_000 })
  await expect(row.getByLabel('On', { exact: true })).not.toBeChecked()
  expect(automations.started()).toEqual(['Hourly'])
})
