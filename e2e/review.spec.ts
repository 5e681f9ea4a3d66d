import { agentRuns } from './support/terminal'
import { call, expect, test } from './support/workbench'

const lines = (changes = {}) =>
  `\uFEFF${Array.from({ length: 30 }, (_, n) => `${changes[n + 1] ?? `line ${n + 1}`}\r\n`).join('')}`
const edit = (from, to) => ({ path: 'a.txt', old_text: `${from}\n`, new_text: `${to}\n` })
const write = (path, content) => call('write_file', { path, content })
const sent = (model) => JSON.stringify(model.requests.at(-1).messages)

async function rewind(page, position, choice) {
  await page.getByRole('button', { name: 'Rewind to here' }).nth(position).click()
  await page.getByRole('menuitem', { name: choice }).click()
}

async function typeAtStart({ page, bench }, path, text) {
  await bench.edit(path)
  await page.keyboard.press('ControlOrMeta+Home')
  await page.keyboard.type(text)
}

test.beforeEach(async ({ latch }) => {
  await latch.start({ 'a.txt': lines(), 'old.txt': 'old\n' })
  await latch.chooseMode('Agent')
})

test('hunks and files are rejected and restored byte for byte, and the model is told', async ({
  page,
  latch,
  bench,
  model,
}) => {
  const edits = [edit('line 5', 'five'), edit('line 25', 'twenty-five')]
  await latch.chat(
    'Go.',
    call('apply_edits', { edits }),
    write('new.txt', 'new\n'),
    call('delete_file', { path: 'old.txt' }),
    'Done.',
  )
  await latch.button('Review changes').click()
  await latch.button('Reject line 5 of a.txt').click()
  await expect(latch.button('Restore line 5 of a.txt')).toBeFocused()
  await latch.button('Reject old.txt').click()
  await latch.button('Reject new.txt').click()
  await latch.button('Restore new.txt').click()
  await expect(latch.button('Accept new.txt')).toBeEnabled()
  await bench.isAccessible()
  await latch.button('Accept the rest').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(await latch.exportedText()).toEqual({
    'a.txt': lines({ 25: 'twenty-five' }),
    'old.txt': 'old\n',
    'new.txt': 'new\n',
  })

  await latch.chat('And now?', 'Noted.')
  expect(sent(model)).toContain("undid part of an earlier turn's changes to a.txt")

  await page.reload()
  await latch.button('Undo turn').click()
  await expect(latch.button('Redo turn')).toBeVisible()
  expect(await latch.exportedText()).toEqual({ 'a.txt': lines(), 'old.txt': 'old\n' })
  await latch.button('Redo turn').click()
  await latch.button('Review changes').click()
  await latch.button('Restore line 5 of a.txt').click()
  await expect(latch.button('Reject line 5 of a.txt')).toBeEnabled()
  await page.keyboard.press('Escape')
  expect((await latch.exportedText())['a.txt']).toBe(lines({ 5: 'five', 25: 'twenty-five' }))
})

test('rejecting the rest spares a hunk that was accepted', async ({ page, latch }) => {
  const edits = [edit('line 5', 'five'), edit('line 25', 'twenty-five')]
  await latch.chat('Go.', call('apply_edits', { edits }), write('new.txt', 'new\n'), 'Done.')
  await latch.button('Review changes').click()
  await latch.button('Accept line 5 of a.txt').click()
  await latch.button('Reject the rest').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(latch.conversation).toContainText('Partly rejected')
  expect(await latch.exportedText()).toEqual({ 'a.txt': lines({ 5: 'five' }), 'old.txt': 'old\n' })
})

test('a rewind takes back files and chat around what the user typed, and redo returns both', async ({
  page,
  latch,
  bench,
  model,
}) => {
  await latch.chat('First.', write('one.txt', '1\n'), 'One.')
  await latch.chat('Second.', call('edit_file', edit('line 25', 'twenty-five')), 'Two.')
  await agentRuns({ latch, model }, 'echo 3 > three.txt')
  await typeAtStart({ page, bench }, 'a.txt', 'my ')

  await rewind(page, 1, 'Rewind files and chat')
  await expect(page.getByText('Rewound the chat and 2 files.')).toBeVisible()
  await expect(latch.conversation).not.toContainText('Second.')
  expect(await latch.exportedText()).toEqual({
    'a.txt': lines({ 1: 'my line 1' }),
    'old.txt': 'old\n',
    'one.txt': '1\n',
  })

  await page.reload()
  await latch.button('Redo').click()
  await expect(latch.conversation).toContainText('Two.')
  await expect(latch.button('Redo')).toBeHidden()
  expect(await latch.exportedText()).toMatchObject({
    'a.txt': lines({ 1: 'my line 1', 25: 'twenty-five' }),
    'three.txt': '3\n',
  })
})

test('an edited message is sent in place of the old one', async ({ page, latch, model }) => {
  await latch.chat('Make a cat.', write('cat.txt', 'cat\n'), 'A cat.')
  await rewind(page, 0, 'Edit and send again')
  await expect(latch.message).toHaveValue('Make a cat.')
  await latch.chat('Make a dog.', write('dog.txt', 'dog\n'), 'A dog.')
  expect(sent(model)).not.toMatch(/a cat/i)
  await expect(latch.button('Redo')).toBeHidden()
  expect(Object.keys(await latch.exported()).sort()).toEqual(['a.txt', 'dog.txt', 'old.txt'])
})

test('the chat and the files can each be rewound alone', async ({ page, latch }) => {
  await latch.chat('First.', write('one.txt', '1\n'), 'One.')
  await latch.chat('Second.', write('two.txt', '2\n'), 'Two.')
  await rewind(page, 1, 'Rewind chat only')
  await expect(latch.conversation).not.toContainText('Two.')
  await expect(latch.files).toContainText('two.txt')

  await rewind(page, 0, 'Rewind files only')
  await expect(latch.conversation).toContainText('Undone')
  await expect(latch.conversation).toContainText('One.')
  expect(Object.keys(await latch.exported()).sort()).toEqual(['a.txt', 'old.txt'])

  await latch.button('Redo').click()
  await expect(page.getByText('The chat was rewound.')).toBeVisible()
  await latch.button('Redo').click()
  await expect(latch.conversation).toContainText('Two.')
  await expect(latch.conversation).not.toContainText('Undone')
  expect(await latch.exportedText()).toMatchObject({ 'one.txt': '1\n', 'two.txt': '2\n' })
})

test("a rewind asks before it overwrites the user's edit, and redo brings that edit back", async ({
  page,
  latch,
  bench,
}) => {
  await latch.chat('Go.', write('new.txt', 'new\n'), 'Done.')
  await typeAtStart({ page, bench }, 'new.txt', 'my ')
  await rewind(page, 0, 'Rewind files and chat')
  await expect(page.getByRole('dialog')).toContainText('new.txt')
  await latch.button('Cancel').click()
  await expect(latch.conversation).toContainText('Done.')
  expect((await latch.exportedText())['new.txt']).toBe('my new\n')

  await rewind(page, 0, 'Rewind files and chat')
  await latch.button('Overwrite').click()
  await expect(latch.files).not.toContainText('new.txt')
  await latch.button('Redo').click()
  await expect(latch.files).toContainText('new.txt')
  expect((await latch.exportedText())['new.txt']).toBe('my new\n')
})

test('undo takes the files back and leaves the commit on its branch', async ({ latch, model }) => {
  await agentRuns({ latch, model }, 'echo new > old.txt && git commit -qam "Replace old"')
  await latch.button('Undo turn').click()
  await expect(latch.button('Redo turn')).toBeVisible()
  const [log, status] = await agentRuns({ latch, model }, 'git log --oneline', 'git status --short')
  expect(log).toContain('Replace old')
  expect(status).toContain('M old.txt')
  expect((await latch.exportedText())['old.txt']).toBe('old\n')
})
