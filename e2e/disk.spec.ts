import { agentRuns } from './support/terminal'
import { expect, test as base } from './support/workbench'

/** The origin's private file system stands in for the folder that a person would pick. */
const test = base.extend({
  async folder({ page }, use) {
    await page.addInitScript(() => {
      globalThis.showDirectoryPicker = async () =>
        (await navigator.storage.getDirectory()).getDirectoryHandle('shop', { create: true })
    })
    await use({
      write: (files) =>
        page.evaluate(async (all) => {
          for (const [path, text] of Object.entries(all)) {
            const names = path.split('/')
            const name = names.pop()
            let folder = await globalThis.showDirectoryPicker()
            for (const it of names) folder = await folder.getDirectoryHandle(it, { create: true })
            const stream = await (await folder.getFileHandle(name, { create: true })).createWritable()
            await stream.write(text)
            await stream.close()
          }
        }, files),
      read: () =>
        page.evaluate(async () => {
          const files = {}
          async function visit(folder, at) {
            if ((await folder.keys().next()).done) files[at] = 'empty'
            for await (const [name, child] of folder) {
              if (child.kind === 'file') files[at + name] = await (await child.getFile()).text()
              else await visit(child, `${at}${name}/`)
            }
          }
          await visit(await globalThis.showDirectoryPicker(), '')
          return files
        }),
    })
  },
})

const FILES = {
  'a.txt': 'a\n',
  'b.txt': 'b\n',
  'c.txt': 'c\n',
  'lib/old.txt': 'old\n',
  'docs/old.txt': 'old\n',
}

async function save(latch, page, label) {
  await latch.button(label).click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

test("saving writes Latch's changes, and leaves what it never imported or never changed", async ({
  page,
  folder,
  latch,
  model,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const others = { 'b.txt': 'outside\n', 'docs/notes.txt': 'mine\n', 'node_modules/x/i.js': 'x' }
  await folder.write({ ...FILES, ...others })
  await agentRuns(
    { latch, model },
    'echo A > a.txt; rm -r lib docs c.txt; mkdir c.txt; echo new > c.txt/new.txt',
  )
  await latch.button('Write to disk').click()
  await latch.button('Choose the folder').click()
  await save(latch, page, 'Save 5 files')
  expect(await folder.read()).toEqual({ ...others, 'a.txt': 'A\n', 'c.txt/new.txt': 'new\n' })

  await page.reload()
  await latch.button('Write to disk').click()
  await expect(page.getByRole('dialog', { name: 'Save to shop' })).toContainText('has every change')
})

test('a file changed on both sides is shown, and written only on request', async ({
  page,
  folder,
  latch,
  bench,
  model,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const outside = { 'a.txt': 'outside\n', 'b.txt': 'outside\n', 'c.txt': 'outside\n', 'new.txt': 'outside\n' }
  await folder.write({ ...FILES, ...outside })
  await agentRuns({ latch, model }, 'for f in a b new lib/old; do echo latch > $f.txt; done; rm c.txt')
  await latch.button('Write to disk').click()
  await latch.button('Choose the folder').click()
  await expect(page.getByRole('dialog').getByRole('group', { name: 'Diff of a.txt' })).toContainText(
    /outside.*latch/,
  )
  for (const path of ['c.txt', 'new.txt'])
    await expect(page.getByLabel(`Resolve ${path}`)).not.toContainText("Write Latch's version")
  await page.getByLabel('Resolve a.txt').selectOption('save')
  await page.getByLabel('Resolve b.txt').selectOption('take')
  await bench.isAccessible()

  await folder.write({ 'lib/old.txt': 'after the review\n' })
  await latch.button('Save 3 files').click()
  await expect(page.getByRole('alert')).toContainText('lib/old.txt was not saved')
  await expect(page.getByText('3 files changed outside Latch too')).toBeVisible()
  expect(await folder.read()).toEqual({
    ...FILES,
    ...outside,
    'a.txt': 'latch\n',
    'lib/old.txt': 'after the review\n',
  })
  await latch.button('Close').click()
  expect(await latch.exportedText()).toMatchObject({
    'a.txt': 'latch\n',
    'b.txt': 'outside\n',
    'new.txt': 'latch\n',
  })
})

test('an empty folder gets the whole project', async ({ page, folder, latch, bench }) => {
  await bench.start(FILES)
  await latch.button('Write to disk').click()
  await latch.button('Choose the folder').click()
  await save(latch, page, 'Save 5 files')
  expect(await folder.read()).toEqual(FILES)
})

test('a project that was opened from a folder is saved to it without choosing it again', async ({
  page,
  folder,
  latch,
  bench,
}) => {
  const installed = { 'node_modules/x/i.js': 'x' }
  await page.goto('./')
  await folder.write({ ...FILES, ...installed })
  await latch.button('Open folder').click()
  await expect(page.getByText('Imported 5 files. Left out node_modules.')).toBeVisible()
  await page.reload()
  await expect(latch.message).toBeVisible()
  await bench.edit('lib/old.txt')
  await page.keyboard.type('not ')
  await latch.button('Write to disk').click()
  await save(latch, page, 'Save 1 file')
  expect(await folder.read()).toEqual({ ...FILES, ...installed, 'lib/old.txt': 'not old\n' })
})
