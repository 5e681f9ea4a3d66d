import { call, expect, test } from './support/latch'
import { openTerminal } from './support/terminal'

const FILES = {
  'README.md': '# Hello\n',
  'src/my notes.txt': 'one\ntwo\n',
  'src/main.js': 'console.log(1)\n',
  '.env': 'TOKEN=hunter2-hunter2\n',
}

test('a shell keeps its folder and variables, and what it writes is in the project', async ({
  page,
  latch,
}) => {
  await latch.start(FILES)
  const terminal = await openTerminal(page)
  await terminal.run('cd src; export WHO=world; alias hi="echo hello"')
  expect(await terminal.run('hi $WHO | tee made.txt; cat ../.env')).toBe('hello world\nTOKEN=hunter2-hunter2')
  await terminal.shows(/~\/src \$$/)
  await terminal.run('gzip -k made.txt')
  expect(await terminal.run('zcat made.txt.gz')).toBe('hello world')
  expect((await latch.exportedText())['src/made.txt']).toBe('hello world\n')
})

test('the line can be edited, completed and recalled, after a reload too', async ({ page, latch }) => {
  await latch.start(FILES)
  const terminal = await openTerminal(page)
  await terminal.view.click()
  await page.keyboard.type('cat s\tm\t')
  await terminal.shows(/main\.js {2}my notes\.txt/)
  await page.keyboard.type('y\t\n')
  await terminal.shows(/cat src\/my\\ notes\.txt\none\ntwo\n~ \$$/)

  const long = 'x'.repeat(300)
  await page.keyboard.insertText(`cho ${long}!`)
  for (const key of ['Backspace', 'Home', 'e', 'Enter']) await page.keyboard.press(key)
  await expect
    .poll(async () => (await terminal.screen()).replaceAll('\n', ''))
    .toContain(`$ echo ${long}${long}~ $`)

  await page.reload()
  const again = await openTerminal(page)
  await again.view.click()
  for (const key of ['ArrowUp', 'ArrowUp']) await page.keyboard.press(key)
  await again.shows(/^~ \$ cat src\/my\\ notes\.txt$/)
})

test('each tab has a session of its own, and one can work while another is busy', async ({ page, latch }) => {
  await latch.start(FILES)
  const terminal = await openTerminal(page)
  await terminal.start('cd src; until [ -f go ]; do sleep 0.05; done; echo released')
  await latch.button('New shell').click()
  expect(await terminal.run('pwd; touch src/go')).toBe('/project')
  await page.getByRole('button', { name: /^Shell 1/ }).click()
  await terminal.shows(/released\n~\/src \$$/)

  await page.keyboard.type('exit\n')
  await expect(latch.button('Shell 1')).toBeHidden()
  await latch.button('Close this shell').click()
  await expect(latch.button('Shell 3')).toBeVisible()
  expect(await terminal.run('echo fresh')).toBe('fresh')
})

for (const [what, command] of [
  ['an endless loop', 'while true; do :; done'],
  ['a catastrophic pattern', `echo ${'a'.repeat(60)}! > a.txt; grep -rE '(a+)+$' .`],
  ['an endless flood of output', 'while true; do seq 1000; done'],
]) {
  test(`Ctrl+C ends ${what}, and the session goes on`, async ({ page, latch }) => {
    await latch.start(FILES)
    const terminal = await openTerminal(page)
    await terminal.run('kept=yes')
    await terminal.start(`echo started; ${command}`)
    await terminal.shows(/^(started|\d+)$/m)
    await latch.message.fill('The page still answers.')
    await terminal.view.click()
    await page.keyboard.press('Control+c')
    await terminal.shows(/\^C\n~ \$$/)
    expect(await terminal.run('echo $? $kept')).toBe('130 yes')
  })
}

test('50,000 lines are shown to their end', async ({ page, latch }) => {
  await latch.start(FILES)
  const terminal = await openTerminal(page)
  await terminal.start('seq 50000')
  await terminal.shows(/49999\n50000\n~ \$$/)
})

test("Ask can read the terminal's history without its secrets, and Plan cannot", async ({
  page,
  latch,
  model,
}) => {
  await latch.start(FILES)
  const terminal = await openTerminal(page)
  await terminal.run('cat .env missing.txt')

  await latch.chooseMode('Ask')
  await latch.chat('Why did that fail?', call('read_output'), 'A file is missing.')
  expect(model.results().at(-1)).toMatch(
    /\$ cat \.env missing\.txt\n\[secret\]\n.*No such file.*\n\[exit code 1\]/,
  )

  await latch.chooseMode('Plan')
  await latch.chat('And now?', call('read_output'), 'I cannot.')
  expect(model.toolNames()).not.toContain('read_output')
  expect(model.results().at(-1)).toContain('refused')
})

test('what the agent and the terminal wrote survives a reload, and no command runs again', async ({
  page,
  latch,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  await latch.chat('Make a.js.', call('shell', { command: 'echo agent >> a.js' }), 'Done.')
  const terminal = await openTerminal(page)
  await terminal.run('echo user >> a.js; echo b >> b.js')
  await latch.button('New chat').click()
  await page.reload()
  await openTerminal(page)
  expect(await latch.exportedText()).toMatchObject({ 'a.js': 'agent\nuser\n', 'b.js': 'b\n' })
})
