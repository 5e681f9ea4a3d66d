import { expect, test } from './support/workbench'

const FILES = {
  'src/a.ts': 'const a = 1\nconst needle = a.b\n',
  'src/b.ts': 'Needles\n',
  'README.md': '# Hi\n',
}

/** A toast leaves after some seconds, which a loaded machine may need for a click. */
const holdToasts = (page) =>
  page.addInitScript(() => {
    const { setTimeout } = window
    window.setTimeout = (run, ms, ...rest) => (ms === 8000 ? 0 : setTimeout(run, ms, ...rest))
  })

test('files are created, renamed and deleted from the keyboard alone', async ({ page, bench, latch }) => {
  const { keyboard } = page
  await bench.start(FILES)
  await keyboard.press('ControlOrMeta+Shift+E')
  for (const key of ['ArrowRight', 'ArrowDown', 'Space', 'F2']) await keyboard.press(key)
  await keyboard.type('first\n')
  await expect(bench.tab('first.ts')).toBeVisible()
  await expect(latch.files).toBeFocused()

  await keyboard.press('Shift+F10')
  await expect(bench.item('New file')).toBeFocused()
  await keyboard.press('Enter')
  await keyboard.type('deep/new.txt\n')
  await expect(bench.editor).toBeFocused()
  await keyboard.type('hello')

  await keyboard.press('ControlOrMeta+Shift+E')
  await keyboard.press('r')
  for (const key of ['Delete', 'Tab', 'Enter']) await keyboard.press(key)
  await expect(bench.row('README.md')).toBeHidden()
  expect(await latch.exportedText()).toEqual({
    'src/first.ts': FILES['src/a.ts'],
    'src/b.ts': FILES['src/b.ts'],
    'src/deep/new.txt': 'hello',
  })
})

test('a bad path is refused with the reason, and nothing changes', async ({ page, bench, latch }) => {
  await bench.start(FILES)
  await bench.row('src').click({ button: 'right' })
  await bench.item('Rename or move').click()
  const reasons = {
    '../out': 'outside the project',
    '.git/hooks': 'inside .git',
    'README.md': 'already exists',
    'README.md/src': 'README.md is a file',
    'src/inner': 'into itself',
  }
  for (const [path, reason] of Object.entries(reasons)) {
    await page.getByRole('textbox', { name: 'Path' }).fill(path)
    await latch.button('Rename').click()
    await expect(page.getByRole('alert')).toContainText(reason)
  }
  await page.keyboard.press('Escape')
  expect(await latch.exportedText()).toEqual(FILES)
})

test('a drag moves, an upload asks before it replaces, and a delete is undone', async ({
  page,
  bench,
  latch,
}) => {
  await holdToasts(page)
  await bench.start(FILES)
  await bench.row('README.md').dragTo(bench.row('src'))
  await expect(bench.row('README.md')).toHaveAttribute('aria-level', '2')

  await latch.button('File actions').click()
  const chooser = page.waitForEvent('filechooser')
  await bench.item('Upload files').click()
  await (await chooser).setFiles({ name: 'b.ts', mimeType: 'text/plain', buffer: Buffer.from('new') })
  await latch.button('Replace').click()
  await latch.button('Dismiss').click()

  await bench.row('src').click({ button: 'right' })
  await bench.item('Delete').click()
  await latch.button('Delete').click()
  await expect(page.getByText('No files yet')).toBeVisible()
  await latch.button('Undo').click()
  await expect(bench.row('src')).toBeVisible()
  expect(await latch.exportedText()).toEqual({
    'src/a.ts': FILES['src/a.ts'],
    'src/b.ts': 'new',
    'src/README.md': FILES['README.md'],
  })
})

test('a long folder keeps only the rows in view in the page', async ({ page, bench, latch }) => {
  await bench.start(Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`f${n}.txt`, ''])))
  await latch.files.press('End')
  await expect(bench.row('f1999.txt')).toBeInViewport()
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100)
  await bench.edit('f1000.txt')
  await expect(bench.row('f1000.txt')).toBeInViewport()
})

test('search takes text literally until told otherwise, and opens a match', async ({
  page,
  bench,
  latch,
}) => {
  const box = page.getByRole('searchbox', { name: 'Search the project' })
  const matches = page.getByRole('listbox', { name: 'Matches' }).getByRole('option')
  await bench.start(FILES)
  await page.keyboard.press('ControlOrMeta+Shift+F')
  await expect(box).toBeFocused()
  await box.fill('needle')
  await expect(matches).toHaveCount(2)
  await latch.button('Whole word').click()
  await expect(matches).toHaveCount(1)
  await box.press('Enter')
  await expect(bench.editor).toBeFocused()
  await expect(page.getByText('Line 2', { exact: true })).toBeVisible()

  await box.fill('n(')
  await expect(page.getByText('No matches')).toBeVisible()
  await latch.button('Regular expression').click()
  await expect(page.getByRole('alert')).toContainText(/regular expression/i)
})

test('the palette runs commands, and the sheet lists their keys', async ({ page, bench, latch }) => {
  await bench.start(FILES)
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type('mode plan\n')
  await expect(latch.mode).toContainText('Plan')
  await bench.edit('README.md')
  await page.keyboard.press('ControlOrMeta+Shift+P')
  await page.keyboard.type('shortcuts\n')
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Go to a file')
  await page.keyboard.press('Escape')
  await expect(bench.editor).toBeFocused()
  await page.keyboard.press('ControlOrMeta+Shift+L')
  await expect(latch.message).toBeFocused()
})

test('the palette opens from the terminal, and a toast works above a dialog', async ({
  page,
  bench,
  latch,
}) => {
  await holdToasts(page)
  await bench.start(FILES)
  await bench.row('README.md').click()
  for (const key of ['Delete', 'Tab', 'Enter']) await page.keyboard.press(key)
  await expect(latch.button('Undo')).toBeVisible()
  await latch.button('Settings').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click()
  await latch.button('Close').click()
  await expect(bench.row('README.md')).toBeVisible()

  await bench.tab('Terminal').click()
  await page.locator('.xterm textarea').press('ControlOrMeta+Shift+P')
  await expect(bench.palette).toBeFocused()
})

test('a hostile file name stays text', async ({ page, bench }) => {
  const name = '<img src=x onerror=alert(1)>"].txt'
  await bench.start({ [name]: '<b>needle</b>', ['__proto__.js']: '', 'lib/constructor': '' })
  await page.keyboard.press('ControlOrMeta+p')
  await bench.palette.fill('onerror')
  await expect(page.getByRole('option')).toHaveText(name)
  await page.keyboard.press('Enter')
  await expect(bench.tab(name)).toBeVisible()
  await expect(bench.row(name)).toBeVisible()
  await bench.tab('Search').click()
  await page.getByRole('searchbox').fill('needle')
  await expect(page.getByRole('option')).toContainText(`${name}1<b>needle</b>`)
  await expect(page.locator('img[src=x]')).toHaveCount(0)
})

test('panels are resized by pointer and by key, and stay so', async ({ page, bench }) => {
  const splitter = page.getByRole('separator', { name: 'Resize the sidebar' })
  const width = async () => (await page.getByRole('region', { name: 'Sidebar' }).boundingBox()).width
  await bench.start(FILES)
  const before = await width()
  await splitter.hover()
  await page.mouse.down()
  await page.mouse.move(before + 100, 400)
  await page.mouse.up()
  await splitter.press('ArrowRight')
  const after = await width()
  expect(after).toBeGreaterThan(before + 120)
  const second = await page.context().newPage()
  await second.goto(page.url())
  await expect(second.getByRole('separator', { name: 'Resize the sidebar' })).toHaveAttribute(
    'aria-valuenow',
    `${after}`,
  )
})

test('a dock tab is mounted when first shown, and kept while hidden', async ({ page, bench }) => {
  const panel = page.locator('[aria-label="Preview panel"]')
  await bench.start(FILES)
  await expect(panel).toHaveCount(0)
  await bench.tab('Preview').click()
  const first = await panel.elementHandle()
  await page.keyboard.press('ControlOrMeta+j')
  await expect(panel).toBeHidden()
  await bench.tab('Preview').click()
  expect(await first.isVisible()).toBe(true)
})

test('a panel that cannot load leaves the others working', async ({ page, bench, latch }) => {
  await page.route('**/PreviewPanel-*.js', (route) => route.abort())
  await bench.start(FILES)
  await bench.tab('Preview').click()
  await expect(page.getByText('Preview stopped working')).toBeVisible()
  await bench.edit('README.md')
  await expect(latch.message).toBeEditable()
})

test('the status bar says when the network is gone', async ({ page, context, bench }) => {
  await bench.start(FILES)
  await context.setOffline(true)
  await expect(page.getByRole('contentinfo').getByText('Offline')).toBeVisible()
})

test('a phone shows one panel at a time', async ({ page, bench, latch }) => {
  await page.setViewportSize({ width: 390, height: 780 })
  await bench.start(FILES)
  await expect(latch.files).toBeHidden()
  await latch.button('Files').click()
  await expect(latch.message).toBeHidden()
  await bench.row('README.md').click()
  await expect(bench.editor).toBeVisible()
  await expect(latch.files).toBeHidden()
  await expect(latch.button('Settings')).toBeInViewport({ ratio: 1 })
  await bench.isAccessible()
})

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page, bench, latch }) => {
    async function checkOverlay(open, role = 'dialog') {
      await open()
      await expect(page.getByRole(role)).toBeVisible()
      await bench.isAccessible()
      await page.keyboard.press('Escape')
    }
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    await bench.start({ ...FILES, 'node_modules/x.js': '' })
    await checkOverlay(() => latch.button('File actions').click(), 'menu')
    await bench.edit('src/a.ts')
    await bench.tab('Search').click()
    await page.getByRole('searchbox').fill('needle')
    await expect(page.getByRole('listbox', { name: 'Matches' })).toBeVisible()
    await bench.isAccessible()
    await checkOverlay(() => page.keyboard.press('ControlOrMeta+k'))
    await checkOverlay(() => page.keyboard.press('ControlOrMeta+Shift+H'))
    await checkOverlay(() => latch.button('Settings').click())
    await latch.button('All projects').click()
    await expect(latch.button('project')).toBeVisible()
    await bench.isAccessible()
    await checkOverlay(() => latch.button('New project').click())
  })
}
