import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { call, expect, test, workbenchOf } from './support/workbench'

test('a save changes one line and keeps every other byte', async ({ page, bench, latch }) => {
  const latin1 = (text) => Buffer.from(text, 'latin1')
  const files = {
    'crlf.txt': ['one\r\ntwo\r\n', '!one\r\ntwo\r\n'],
    'bom.txt': ['\uFEFFone\né ő 😀', '\uFEFF!one\né ő 😀'],
    'mixed.txt': ['one\r\ntwo\nthree\rfour\r\n', '!one\r\ntwo\nthree\rfour\r\n'],
    'latin1.txt': [latin1('café\nnaïve\n'), latin1('!café\nnaïve\n')],
  }
  const side = (index) =>
    Object.fromEntries(Object.entries(files).map(([path, it]) => [path, Buffer.from(it[index])]))
  await bench.start(side(0))
  for (const path of Object.keys(files)) {
    await bench.edit(path)
    await page.keyboard.type('!')
  }
  expect(await latch.exported()).toEqual(side(1))
})

test('a new line in a CRLF file ends in CRLF', async ({ page, bench, latch }) => {
  await bench.start({ 'a.txt': 'one\r\ntwo\r\n' })
  await bench.edit('a.txt')
  await page.keyboard.type('zero\n')
  expect(await latch.exportedText()).toEqual({ 'a.txt': 'zero\r\none\r\ntwo\r\n' })
})

test('typing is saved by itself, and the tabs come back after a reload', async ({ page, bench }) => {
  await bench.start({ 'a.ts': 'const a = 1\n', 'b.py': 'def b(): pass\n' })
  await bench.edit('b.py')
  await expect(bench.editor.locator('.syntax-keyword').first()).toHaveText('def')
  await bench.edit('a.ts')
  await page.keyboard.type('export ')
  await bench.saved()
  await page.reload()
  await expect(bench.tab('b.py')).toBeVisible()
  await expect(bench.editor).toHaveText('export const a = 1')
})

test("the agent's edit flows in, and leaves the cursor and undo alone", async ({ page, bench, latch }) => {
  await latch.start({ 'a.txt': 'one\ntwo\n' })
  await latch.chooseMode('Agent')
  await bench.goTo('a.txt:2')
  await expect(bench.editor).toBeFocused()
  await page.keyboard.insertText('mine ')
  await latch.chat(
    'Edit it',
    call('read_file', { path: 'a.txt' }),
    call('edit_file', { path: 'a.txt', old_text: 'one', new_text: 'zero\nfirst' }),
    'Done.',
  )
  await expect(bench.editor).toContainText('first')
  await page.keyboard.press('ControlOrMeta+e')
  await page.keyboard.type('!')
  expect(await latch.exportedText()).toEqual({ 'a.txt': 'zero\nfirst\nmine !two\n' })
  await bench.editor.press('ControlOrMeta+z')
  await bench.editor.press('ControlOrMeta+z')
  expect(await latch.exportedText()).toEqual({ 'a.txt': 'zero\nfirst\ntwo\n' })
})

/** Pastes more than the browser will store. */
async function overfill(page, host, bench) {
  const session = await page.context().newCDPSession(page)
  const setQuota = (quotaSize) =>
    session.send('Storage.overrideQuotaForOrigin', { origin: host.url, quotaSize })
  await setQuota(1_000_000)
  await bench.start({ 'a.txt': 'old' })
  await bench.edit('a.txt')
  const noise = randomBytes(1_500_000)
    .toString('base64')
    .replace(/.{100}/g, '$&\n')
  await bench.editor.evaluate((editor, text) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', text)
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData }))
  }, noise)
  await expect(page.getByRole('alert')).toContainText('Not saved, but your text is still here.')
  return { text: `${noise}old`, makeRoom: () => setQuota(undefined) }
}

test('with storage full, a save fails in plain sight and the text is kept', async ({
  page,
  host,
  bench,
  latch,
}) => {
  const { text, makeRoom } = await overfill(page, host, bench)
  await bench.tab('a.txt').press('Delete')
  await expect(page.getByRole('dialog')).toContainText('Discard what could not be saved?')
  await latch.button('Cancel').click()
  await makeRoom()
  await latch.button('Save my text').click()
  await bench.saved()
  expect((await latch.exportedText())['a.txt'] === text).toBe(true)
})

test('text that could not be saved outlives the Back button', async ({ page, host, bench, latch }) => {
  const { text } = await overfill(page, host, bench)
  await page.goBack()
  await expect(latch.button('New project')).toBeVisible()
  const download = page.waitForEvent('download')
  await latch.button('Download it').click()
  expect(readFileSync(await (await download).path(), 'utf8') === text).toBe(true)
})

test('a second tab follows read-only until it takes over', async ({ page, context, bench }) => {
  await bench.start({ 'a.txt': 'one' })
  await bench.edit('a.txt')
  const second = await context.newPage()
  const other = workbenchOf(second)
  await second.goto(page.url())
  await expect(other.editor).toHaveAttribute('aria-readonly', 'true')
  await other.editor.press('x')

  await bench.editor.press('1')
  await expect(other.editor).toHaveText('1one')
  await second.getByRole('button', { name: 'Take over' }).click()
  await expect(other.editor).not.toHaveAttribute('aria-readonly')
  await other.editor.press('End')
  await other.editor.press('2')
  await expect(bench.editor).toHaveText('1one2')
  await expect(page.getByRole('button', { name: 'Take over' })).toBeVisible()
})

test('images show as images, and an SVG runs nothing', async ({ page, bench, latch }) => {
  const script = '<script>top.document.title = "ran"</script>'
  await bench.start({
    'logo.png': readFileSync('public/icon-192.png'),
    'art.svg': `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20">${script}</svg>`,
    'cut.png': 'no image',
  })
  await bench.row('logo.png').click()
  await expect(page.getByText('192 × 192')).toBeVisible()
  await bench.row('cut.png').click()
  await expect(page.getByText('This image is damaged')).toBeVisible()
  await bench.row('art.svg').click()
  await expect(page.getByText('30 × 20')).toBeVisible()
  await expect(page.getByRole('img', { name: 'art.svg' })).toHaveAttribute('src', /^data:/)
  await expect(page).toHaveTitle('project · Latch')
  await latch.button('Show source').click()
  await expect(bench.editor).toContainText(script)
})

test('a binary or huge file is offered as a download', async ({ page, bench, latch }) => {
  await bench.start({ 'a.bin': Buffer.from([1, 0, 2]), 'huge.log': 'line\n'.repeat(2_000_000) })
  await bench.row('huge.log').click()
  await expect(page.getByText('This file is too large to show')).toBeVisible()
  await bench.row('a.bin').click()
  await expect(page.getByText('This is a binary file')).toBeVisible()
  const download = page.waitForEvent('download')
  await latch.button('Download').click()
  expect(readFileSync(await (await download).path())).toEqual(Buffer.from([1, 0, 2]))
})
