import { randomBytes } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { drive } from './support/latch'
import { openTerminal } from './support/terminal'
import { call, expect, test } from './support/workbench'
import { unzip } from './support/zip'

const write = (path, content) => call('write_file', { path, content })

async function openStorage(page) {
  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  await page.getByRole('button', { name: 'Storage', exact: true }).click()
  await expect(page.getByText(/Latch uses [\d.]+ .?B of the/)).toBeVisible()
}

async function offerBackup(page, buffer) {
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Restore a backup' }).click()
  await (await chooser).setFiles({ name: 'backup.zip', mimeType: 'application/zip', buffer })
}

test("the agent's, the user's and the terminal's writes survive a new chat and a reload, and nothing runs again", async ({
  page,
  latch,
  bench,
  model,
}) => {
  await latch.start({ 'README.md': 'hi\n' })
  await latch.chooseMode('Agent')
  await latch.chat('Go.', write('a.js', 'agent\n'), call('shell', { command: 'echo ran >> log' }), 'Done.')
  await bench.edit('a.js')
  await page.keyboard.type('user ')
  await (await openTerminal(page)).run('echo terminal >> b.js')
  await latch.button('New chat').click()
  await bench.saved()
  const asked = model.requests.length
  await page.reload()
  await expect(latch.conversation).toContainText('Done.')
  expect(await latch.exportedText()).toEqual({
    'README.md': 'hi\n',
    'a.js': 'user agent\n',
    'b.js': 'terminal\n',
    log: 'ran\n',
  })
  expect(model.requests).toHaveLength(asked)
})

test('a backup moves projects and chats to another browser, without the key', async ({
  page,
  latch,
  bench,
  browser,
  host,
  model,
}) => {
  await latch.start({ 'a.txt': 'a\n' })
  await latch.chooseMode('Agent')
  await latch.chat('Go.', write('b.txt', 'b\n'), 'Wrote b.')
  await openStorage(page)
  const download = page.waitForEvent('download')
  await latch.button('Back up everything').click()
  const backup = await readFile(await (await download).path())
  expect(Buffer.concat(Object.values(unzip(backup))).includes('test-key')).toBe(false)

  const context = await browser.newContext({ serviceWorkers: 'block' })
  const other = await context.newPage()
  const there = drive(other, model)
  await other.goto(host.url)
  await openStorage(other)
  await offerBackup(other, backup.subarray(0, backup.length / 2))
  await expect(other.getByRole('alert')).toContainText('not a Latch backup, or only part of one')
  await offerBackup(other, backup)
  await other.getByLabel('Also restore settings and permissions').check()
  await there.button('Restore').click()
  await expect(other.getByText('Restored 1 project.')).toBeVisible()
  await there.button('Close').click()
  await other.getByText('project', { exact: true }).click()
  await expect(there.conversation).toContainText('Wrote b.')
  await there.button('Undo turn').click()
  await expect(there.button('Redo turn')).toBeVisible()
  expect(await there.exportedText()).toEqual({ 'a.txt': 'a\n' })
  await there.chat('Still there?', 'Yes.')
  expect(JSON.stringify(model.requests.at(-1).headers)).not.toContain('test-key')
  await context.close()
  await bench.isAccessible()
})

test('reclaiming frees a deleted file, while undo and a second tab keep working', async ({
  page,
  context,
  latch,
  model,
}) => {
  await latch.start({ 'a.txt': 'a\n', '.gitignore': 'big.bin\n', 'big.bin': randomBytes(1024 * 1024) })
  await latch.chooseMode('Agent')
  await latch.chat('Go.', call('shell', { command: 'echo changed > a.txt' }), 'Done.')
  await (await openTerminal(page)).run('rm big.bin')
  await page.reload()
  await expect(latch.conversation).toContainText('Done.')
  const second = await context.newPage()
  const follower = drive(second, model)
  await second.goto(page.url())
  await expect(follower.button('Take over')).toBeVisible()

  await openStorage(page)
  await latch.button('Reclaim space').click()
  await expect(page.getByText('Freed 1 MB.')).toBeVisible()
  expect((await follower.exportedText())['a.txt']).toBe('changed\n')
  await follower.button('Take over').click()
  await follower.button('Undo turn').click()
  await expect(follower.button('Redo turn')).toBeVisible()
  expect((await follower.exportedText())['a.txt']).toBe('a\n')
})

test('space is reclaimed by itself, in the first quiet minute after a project opens', async ({
  page,
  latch,
  bench,
}) => {
  const megabytes = () =>
    page.evaluate(async () => {
      const result = (request) =>
        new Promise((done) => request.addEventListener('success', () => done(request.result)))
      const db = await result(indexedDB.open('latch'))
      const indexes = await result(db.transaction('packIndexes').objectStore('packIndexes').getAll())
      db.close()
      return Math.round(indexes.flatMap(({ sizes }) => sizes).reduce((sum, size) => sum + size) / 2 ** 20)
    })
  await bench.start({ 'a.txt': 'a\n', '.gitignore': 'big.bin\n', 'big.bin': randomBytes(2 ** 20) })
  await (await openTerminal(page)).run('rm big.bin')
  await page.clock.install()
  await page.reload()
  await expect(latch.message).toBeVisible()
  expect(await megabytes()).toBe(1)
  await page.clock.fastForward('01:00')
  await expect.poll(megabytes).toBe(0)
  expect((await latch.exportedText())['a.txt']).toBe('a\n')
})

test('storage from a newer Latch gets a plain message', async ({ page }) => {
  await page.goto('./icon.svg')
  await page.evaluate(
    () =>
      new Promise((done) =>
        indexedDB
          .open('latch', 1000)
          .addEventListener('success', ({ target }) => done(target.result.close())),
      ),
  )
  await page.goto('./')
  await expect(page.getByText('saved by a newer version of Latch, and are untouched')).toBeVisible()
})
