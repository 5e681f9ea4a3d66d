import { previewIn } from './support/preview'
import { openTerminal } from './support/terminal'
import { call, expect, test } from './support/workbench'

const PLAN = {
  title: 'Greet',
  summary: 'Say hello.',
  steps: [{ title: 'Write it', detail: 'In two files.', files: ['a.txt', 'b.txt'] }],
}
const FILES = { 'a.txt': 'one\n', 'index.html': '<h1>Main</h1>\n' }
const build = (word) => [
  call('read_file', { path: 'a.txt' }),
  { calls: ['a.txt', 'b.txt'].map((path) => ['write_file', { path, content: `${word}\n` }]) },
]
const row = (page, number) => page.getByRole('listitem', { name: `Branch ${number}: Greet` })
const press = (page, number, name) => row(page, number).getByRole('button', { name, exact: true }).click()

test.beforeEach(async ({ latch }) => {
  await latch.start(FILES)
  await latch.chooseMode('Plan')
  await latch.chat('greet', call('propose_plan', PLAN))
})

test('two branches build side by side; one is merged and the other dropped', async ({
  page,
  latch,
  bench,
  model,
}) => {
  let finishFirst
  model.says(...build('hello'), () => new Promise((done) => (finishFirst = () => done('First built.'))))
  await latch.button('Build on a branch').dblclick()
  await expect(latch.button('Working copy: Branch 1: Greet')).toBeVisible()
  await expect(latch.mode).toContainText('Build')
  await expect.poll(() => finishFirst).toBeDefined()

  await latch.button('Leave').click()
  await expect(latch.button('Working copy: Main copy')).toBeVisible()
  model.says(...build('hej'), 'Second built.')
  await latch.button('Build on a branch').click()
  await expect(latch.conversation).toContainText('2 files changed')
  expect(model.results()[0]).toContain('one')
  await latch.button('Compare').click()
  await expect(row(page, 1)).toContainText('Building…')
  finishFirst()
  await expect(row(page, 1)).toContainText('2 files to merge')

  await page.reload()
  expect(await latch.exportedText()).toEqual(FILES)
  await latch.button('2 plan branches').click()
  await page.getByLabel('Compare to').selectOption({ label: 'Branch 2: Greet' })
  const diff = page.getByRole('dialog').getByRole('group', { name: 'Diff of a.txt' })
  await expect(diff).toContainText(/one.*hej/)
  await page.getByLabel('Compare from').selectOption({ label: 'Branch 1: Greet' })
  await expect(diff).toContainText(/hello.*hej/)
  await bench.isAccessible()

  await press(page, 2, 'Merge')
  await expect(row(page, 2)).toContainText('Nothing to merge')
  await press(page, 1, 'Drop')
  await latch.button('Drop branch').click()
  await expect(row(page, 1)).toBeHidden()
  await latch.button('Close').click()
  await expect(latch.button('1 plan branch')).toBeVisible()
  expect(await latch.exportedText()).toEqual({ ...FILES, 'a.txt': 'hej\n', 'b.txt': 'hej\n' })
})

test('a merge that conflicts changes nothing until each conflict has an answer', async ({
  page,
  latch,
  bench,
  model,
}) => {
  model.says(...build('hello'), 'Built.')
  await latch.button('Build on a branch').click()
  await expect(latch.conversation).toContainText('2 files changed')
  await latch.button('Leave').click()
  await bench.edit('a.txt')
  await page.keyboard.type('my ')

  await latch.button('Compare').click()
  await press(page, 1, 'Merge')
  await expect(page.getByRole('dialog').getByRole('group', { name: 'Diff of a.txt' })).toContainText(
    /my one.*hello/,
  )
  await expect(latch.button('Finish the merge')).toBeDisabled()
  await expect(page.locator('[role=tree]')).not.toContainText('b.txt')
  await page.getByLabel('Resolve a.txt').selectOption('mark')
  await latch.button('Finish the merge').click()
  await expect(row(page, 1)).toContainText('Nothing to merge')
  await latch.button('Close').click()
  expect(await latch.exportedText()).toEqual({
    ...FILES,
    'a.txt': '<<<<<<< main copy\nmy one\n=======\nhello\n>>>>>>> branch\n',
    'b.txt': 'hello\n',
  })

  await page.reload()
  await latch.button('Compare').click()
  await press(page, 1, 'Undo merge')
  await expect(row(page, 1)).toContainText('2 files to merge')
  await latch.button('Close').click()
  expect(await latch.exportedText()).toEqual({ ...FILES, 'a.txt': 'my one\n' })
})

test('a branch is tried in the editor, terminal and preview, and the main copy stays as it is', async ({
  page,
  latch,
  bench,
  model,
}) => {
  const preview = previewIn(page)
  const heading = page
    .getByRole('tabpanel', { name: 'Preview panel' })
    .locator(preview.frames)
    .contentFrame()
    .locator('iframe')
    .contentFrame()
    .getByRole('heading')
  await bench.edit('a.txt')
  const terminal = await openTerminal(page)
  await terminal.run('WHERE=main')

  model.says(...build('hello'), 'Built.')
  await latch.button('Build on a branch').click()
  await expect(bench.editor).toHaveText('hello')
  await expect(bench.row('b.txt')).toBeVisible()
  await bench.edit('a.txt')
  await page.keyboard.type('my ')
  expect(await terminal.run(`cat a.txt; node -p "require('fs').readFileSync('b.txt', 'utf8').trim()"`)).toBe(
    'my hello\nhello',
  )
  await terminal.run('echo "<h1>Branch$WHERE</h1>" > index.html')
  await preview.open()
  await expect(heading).toHaveText('Branch')
  await bench.tab('Changes').click()
  await expect(page.getByText('3 files to merge')).toBeVisible()
  await bench.isAccessible()

  await latch.button('Leave').click()
  await expect(bench.editor).toHaveText('one')
  await expect(bench.row('b.txt')).toBeHidden()
  await expect(page.getByText('Nothing to commit')).toBeVisible()
  await preview.open()
  await expect(heading).toHaveText('Main')
  await bench.tab('Terminal').click()
  expect(await terminal.run('echo $WHERE; cat a.txt')).toBe('main\none')

  await latch.button('Working copy: Main copy').click()
  await bench.item('Branch 1: Greet').click()
  await expect(bench.editor).toHaveText('my hello')
  await latch.button('Compare').click()
  await press(page, 1, 'Drop')
  await latch.button('Drop branch').click()
  await latch.button('Close').click()
  await expect(page.getByRole('region', { name: 'Working copy' })).toBeHidden()
  await expect(bench.editor).toHaveText('one')
  await expect(page.locator('.xterm')).toHaveCount(1)
  expect(await latch.exportedText()).toEqual(FILES)
})
