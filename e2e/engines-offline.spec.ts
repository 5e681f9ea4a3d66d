import { call, expect, test } from './support/latch'
import { templateFiles } from './support/preview'
import { openTerminal } from './support/terminal'

test.use({ serviceWorkers: 'allow' })

test('offline, the agent fixes a failing test in the library template and sees it pass', async ({
  page,
  latch,
  model,
  host,
}) => {
  const files = templateFiles('library')
  const [right, wrong] = ['parts[index] += 1', 'parts[index] += 2']
  await latch.start({ ...files, 'src/allocate.ts': String(files['src/allocate.ts']).replace(right, wrong) })
  await latch.installed()
  await host.close()
  await page.reload()

  await latch.chooseMode('Agent')
  await latch.chat(
    'Make the tests pass.',
    call('run_tests'),
    call('read_file', { path: 'src/allocate.ts' }),
    call('edit_file', { path: 'src/allocate.ts', old_text: wrong, new_text: right }),
    call('run_tests'),
    'They pass.',
  )
  const [before, , , after] = model.results()
  expect(before).toMatch(/FAILED test\/allocate\.test\.ts > loses no cent to rounding\n.*35/s)
  expect(after).toMatch(/^\d+ passed\n/)
  expect(after).toContain('passed test/allocate.test.ts > loses no cent to rounding')
  await expect(latch.conversation).toContainText('1 file changed')
  await expect(page.getByRole('button', { name: /^Embedded engine/ })).toBeVisible()

  const terminal = await openTerminal(page)
  await terminal.start('npm test; echo "exit $?"')
  await terminal.shows(/^exit 0$/m)
})
