import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { call, expect, test } from './support/workbench'
import { unzip, zipOf } from './support/zip'

const manyFiles = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`src/${n % 40}/${n}.js`, `export default ${n}\n`]),
  )

function folderOf(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), content)
  }
  return root
}

/** Drags real files from the disk, as the operating system would. */
async function drop(page, paths) {
  const session = await page.context().newCDPSession(page)
  const data = { items: [], files: paths, dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 150, y: 600, data })
  }
}

test('1,200 awkward files come out of an export with the bytes that went in', async ({ bench, latch }) => {
  const files = {
    ...manyFiles(1192),
    'package-lock.json': JSON.stringify({ packages: 'x'.repeat(250_000) }),
    '.env': 'KEY=1\r\n',
    '.gitignore': '*.log\n',
    'ignored.log': 'kept all the same',
    'logo.png': readFileSync('public/icon-192.png'),
    'vendor/lib/.git/HEAD': 'ref: refs/heads/main\n',
    'my notes/résumé ő 😀.txt': '\uFEFFé\r\n',
    'latin1.txt': Buffer.from([0x63, 0x61, 0x66, 0xe9]),
  }
  await bench.start(files)
  expect(await latch.exported()).toEqual(unzip(zipOf(files)))
})

test('an import drops the single top folder, and says what it left out', async ({ page, bench, latch }) => {
  await bench.start({ 'app/a.js': 'a', 'app/node_modules/x/index.js': 'x' })
  await expect(page.getByText('Imported 1 file. Left out node_modules.')).toBeVisible()
  await latch.button('Show why').click()
  await expect(page.getByRole('row', { name: /node_modules.*installed/ })).toBeVisible()
  await page.keyboard.press('Escape')
  expect(await latch.exportedText()).toEqual({ 'a.js': 'a' })
})

test('a broken zip gets a message and leaves no project', async ({ page, latch }) => {
  await page.goto('./')
  await latch.importZip(Buffer.from('not a zip'), 'broken.zip')
  await expect(page.getByRole('alert')).toContainText('Could not import broken')
  await page.reload()
  await expect(page.getByText('No projects yet')).toBeVisible()
})

test('a cancelled import leaves no project', async ({ page, latch }) => {
  await page.goto('./')
  // Pressed as soon as it appears, so that the import cannot finish first.
  await page.evaluate(() => {
    const cancel = () => document.querySelector('div:has(> [role=progressbar]) + button')?.click()
    new MutationObserver(cancel).observe(document.body, { childList: true, subtree: true })
  })
  await latch.importZip(zipOf(manyFiles(500)))
  await expect(latch.button('New project')).toBeEnabled()
  await expect(page.getByRole('alert')).toBeHidden()
  await page.reload()
  await expect(page.getByText('No projects yet')).toBeVisible()
})

test('a template becomes a git repository under the chosen name', async ({ page, bench, latch }) => {
  await page.goto('./')
  await latch.button('New project').click()
  await page.getByRole('radio', { name: /Vite with Solid/ }).check()
  await page.getByLabel('Name').fill('Shop')
  await latch.button('Create').click()
  await latch.button('Actions for Shop').click()
  const download = page.waitForEvent('download')
  await bench.item('Export with .git').click()
  const files = unzip(readFileSync(await (await download).path()))
  expect((await download).suggestedFilename()).toBe('Shop.zip')
  expect(String(files['package.json'])).toContain('solid-js')
  expect(String(files['.git/HEAD'])).toContain('refs/heads/')
})

test('a folder can be picked or dropped, and a zip dropped', async ({ page, latch }, { outputDir }) => {
  const files = { 'src/a.js': 'a\r\n', '.hidden': 'h' }
  const folder = folderOf(join(outputDir, 'shop'), { ...files, 'node_modules/x/i.js': 'x' })
  const zip = join(outputDir, 'shop.zip')
  writeFileSync(zip, zipOf({ ...files, 'node_modules/x/i.js': 'x' }))
  async function pick() {
    await page.evaluate(() => delete window.showDirectoryPicker)
    const chooser = page.waitForEvent('filechooser')
    await latch.button('Open folder').click()
    await (await chooser).setFiles(folder)
  }
  for (const offer of [pick, () => drop(page, [folder]), () => drop(page, [zip])]) {
    await page.goto('./')
    await expect(latch.button('Open folder')).toBeVisible()
    await offer()
    await expect(page.getByText('Imported 2 files. Left out node_modules.')).toBeVisible()
    await expect(page).toHaveTitle('shop · Latch')
    expect(await latch.exportedText()).toEqual(files)
  }
})

test('a folder dropped on the tree joins the project', async ({ page, bench, latch }, { outputDir }) => {
  await bench.start({ 'a.js': 'a' })
  await drop(page, [folderOf(join(outputDir, 'assets'), { 'deep/b.txt': 'b' })])
  await expect(bench.row('b.txt')).toBeVisible()
  expect(await latch.exportedText()).toEqual({ 'a.js': 'a', 'assets/deep/b.txt': 'b' })
})

test('projects are renamed, reopened and deleted from the list', async ({ page, bench, latch }) => {
  await bench.start({ 'one.js': '1' }, 'one.zip')
  await bench.start({ 'two.js': '2' }, 'two.zip')
  await latch.button('All projects').click()

  await latch.button('Actions for one').click()
  await bench.item('Rename').click()
  await page.keyboard.type('<b>first</b>\n')
  await expect(latch.button('<b>first</b>')).toBeVisible()
  await latch.button('Actions for two').click()
  await bench.item('Delete').click()
  await latch.button('Delete').click()
  await expect(latch.button('two')).toBeHidden()

  await page.reload()
  await expect(page.getByRole('listitem')).toHaveCount(1)
  await latch.button('<b>first</b>').click()
  await expect(bench.row('one.js')).toBeVisible()
})

test('an empty project takes its first file', async ({ page, bench, latch }) => {
  await page.goto('./')
  await latch.button('New project').click()
  await page.getByRole('radio', { name: /Empty project/ }).check()
  await latch.button('Create').click()
  await expect(page.getByText('No files yet')).toBeVisible()
  await bench.isAccessible()
  await latch.button('New file').click()
  await page.keyboard.type('a.txt\n')
  await bench.editor.fill('first')
  expect(await latch.exportedText()).toEqual({ 'a.txt': 'first' })
})

test('leaving a project in mid-turn asks first', async ({ model, latch }) => {
  await latch.start({ 'a.txt': 'a' })
  await latch.chooseMode('Build')
  model.says(call('write_file', { path: 'b.txt', content: 'b' }))
  await latch.send('Add b')
  await expect(latch.button('Allow')).toBeVisible()
  await latch.button('All projects').click()
  await latch.button('Cancel').click()
  await expect(latch.button('Allow')).toBeVisible()
  await latch.button('All projects').click()
  await latch.button('Stop and leave').click()
  await expect(latch.button('New project')).toBeVisible()
})

test('a browser that lacks a feature is told which', async ({ page }) => {
  await page.addInitScript(() => delete Navigator.prototype.locks)
  await page.goto('./')
  await expect(page.getByText('This browser lacks Web Locks.')).toBeVisible()
})

test('a browser that cannot write to a folder says what to use instead', async ({ page, bench, latch }) => {
  await page.addInitScript(() => delete window.showDirectoryPicker)
  await bench.start({ a: 'a' })
  await expect(latch.button('Write to disk')).toBeHidden()
  await bench.goTo('>Save to a folder')
  await expect(page.getByText('This browser cannot write to a folder. Use Export zip')).toBeVisible()
})
