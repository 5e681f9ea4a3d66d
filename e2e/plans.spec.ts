import AxeBuilder from '@axe-core/playwright'
import { call, expect, test } from './support/latch'

const FILES = { 'a.txt': 'one\n' }
const PLAN = {
  title: 'Add two files',
  summary: 'Because `b.txt` is **missing**.',
  steps: [
    { title: 'Make b', detail: 'The first.', files: ['b.txt'] },
    { title: 'Make c', detail: 'The second.', files: ['c.txt'] },
  ],
  risks: ['Too many files'],
  checks: ['cat b.txt c.txt'],
}
const REPORT = {
  verdict: 'concerns',
  summary: 'One thing.',
  findings: [{ severity: 'high', title: 'Too short', detail: 'Add a line.', path: 'a.txt', line: 1 }],
}
const write = (path) => call('write_file', { path, content: 'text\n' })
const lastUserText = (model) => model.requests.at(-1).messages.findLast(({ role }) => role === 'user').content
const card = (page) => page.getByRole('group', { name: 'Proposed plan' })

test.beforeEach(async ({ latch }) => {
  await latch.start(FILES)
  await latch.chooseMode('Plan')
  await latch.chat('add files', call('propose_plan', PLAN))
})

test('a plan waits as a card and a banner, through a reload, and builds nothing', async ({
  page,
  context,
  latch,
}) => {
  await expect(latch.button('Leave Plan and build')).toBeVisible()
  await page.reload()
  await expect(card(page)).toContainText(/Add two files.*Make b.*b\.txt.*Too many files.*cat b\.txt c\.txt/s)
  await expect(page.getByText('A plan is waiting')).toBeVisible()
  expect(await latch.exportedText()).toEqual(FILES)

  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await latch.button('Copy as Markdown').click()
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('2. [ ] **Make c**')
})

test('a double click on Build this plan switches to Build and sends one message', async ({
  page,
  latch,
  model,
}) => {
  model.says(write('b.txt'), write('c.txt'), 'Built.')
  await latch.turn(() =>
    latch.button('Build this plan').evaluate((button) => [button.click(), button.click()]),
  )
  await expect(latch.mode).toHaveText('Build')
  await expect(latch.conversation.getByText('Build the plan “Add two files”')).toHaveCount(1)
  expect(model.requests).toHaveLength(4)
  await expect(latch.button('Build this plan')).toBeHidden()
  await expect(card(page)).toContainText('Because b.txt is missing.')
})

test('the plan is sent as edited, and a dropped step’s file is no longer approved', async ({
  page,
  latch,
  model,
}) => {
  const step = (number) => page.getByRole('group', { name: `Step ${number}` })
  await latch.button('Edit plan').click()
  await expect(latch.button('Leave Plan and build')).toBeDisabled()
  await latch.button('Add step').click()
  await step(3).getByLabel('Step title').fill('Make d')
  await step(3).getByLabel('Paths').fill('../d.txt')
  await step(3).getByLabel('Move up').click()
  await step(1).getByLabel('Drop step').click()
  await latch.button('Keep edits').click()
  await expect(card(page).getByRole('alert')).toContainText('outside the project')
  await step(1).getByLabel('Paths').fill('./d.txt')
  await latch.button('Keep edits').click()

  model.says(write('d.txt'), write('b.txt'))
  await latch.button('Build this plan').click()
  await expect(page.getByRole('group', { name: 'Approval' })).toContainText('b.txt')
  expect(lastUserText(model)).toMatch(/1\. \[ \] \*\*Make d\*\*.*`d\.txt`.*2\. \[ \] \*\*Make c/s)
  expect(lastUserText(model)).not.toContain('Make b')
  await expect(card(page).getByRole('img', { name: 'Done' })).toHaveCount(1)
  await expect(page.getByRole('group', { name: 'Progress' })).toContainText('1 of 2 done')
  await expect(latch.button('Allow')).toBeInViewport()
})

test('a finished plan shows planned against actual, and its findings go back to Build', async ({
  page,
  latch,
  model,
}) => {
  model.says(write('b.txt'), write('extra.txt'), call('todo', { done: [2] }), 'Built.')
  await latch.turn(async () => {
    await latch.button('Leave Plan and build').click()
    await latch.button('Allow').click()
  })
  await expect(page.getByRole('group', { name: 'Changed as planned' })).toContainText('b.txt')
  await expect(page.getByRole('group', { name: 'Planned, but not changed' })).toContainText('c.txt')
  await expect(page.getByRole('group', { name: 'Changed, but not planned' })).toContainText('extra.txt')

  model.says(call('report_findings', REPORT))
  await latch.turn(() => latch.button('Assess this build').click())
  await expect(latch.mode).toHaveText('Assess')
  await expect(page.getByRole('group', { name: 'Findings' }).getByRole('link')).toHaveText('a.txt:1')
  await latch.turn(() => latch.button('Fix in Build').click())
  await expect(latch.mode).toHaveText('Build')
  expect(lastUserText(model)).toMatch(/Too short.*a\.txt:1.*Add a line/s)
})

test('a revision is asked for in Plan, and takes the place of the plan', async ({ page, latch, model }) => {
  await latch.chooseMode('Agent')
  model.says(call('propose_plan', { ...PLAN, title: 'Add one file' }))
  await page.getByLabel('What should change?').fill('fewer files')
  await latch.turn(() => latch.button('Revise').click())
  await expect(latch.mode).toHaveText('Plan')
  expect(lastUserText(model)).toContain('fewer files')
  await expect(card(page)).toContainText([/Add two files.*Closed/, /Add one file.*Build this plan/])
})

test('a plan is stale for as long as one of its files differs', async ({ page, latch }) => {
  await latch.chooseMode('Agent')
  await latch.chat('make c now', write('c.txt'), 'Done.')
  await expect(card(page)).toContainText(/Stale.*Changed since this plan was written: c\.txt/s)
  await latch.button('Undo turn').click()
  await expect(card(page)).toContainText('Not built yet')
})

test('closing a half-built plan ends its approvals', async ({ page, latch, model }) => {
  model.says(write('b.txt'), 'Half done.')
  await latch.turn(() => latch.button('Build this plan').click())
  await latch.button('Close plan').click()
  await expect(card(page)).toContainText('Closed')
  model.says(write('c.txt'))
  await latch.send('go on')
  await expect(latch.button('Allow')).toBeVisible()
})

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in the chat, in ${colorScheme}`, async ({ page, latch, model }) => {
    const check = async () => {
      const { violations } = await new AxeBuilder({ page }).analyze()
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
      expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([])
    }
    await page.emulateMedia({ colorScheme })
    await latch.message.fill('/')
    await check()
    await latch.button('Edit plan').click()
    await latch.mode.click()
    await check()
    await page.keyboard.press('Escape')
    await latch.button('Cancel').click()
    model.says({ text: 'See `a.txt:1`.\n\n```js\nlet a\n```', ...write('extra.txt') })
    await latch.button('Build this plan').click()
    await expect(latch.button('Allow')).toBeVisible()
    await check()
  })
}
