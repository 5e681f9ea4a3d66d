// Stated limits that only the screen shows. The rest are in src/app/limits.test.ts.
import { expect, test } from './support/workbench'

test('a search shows the first 2,000 lines, and says when there are more', async ({ page, bench }) => {
  await bench.start({ 'a.txt': 'needle\n'.repeat(2000), 'b.txt': 'hay\n'.repeat(200_000) })
  await page.keyboard.press('ControlOrMeta+Shift+F')
  const box = page.getByRole('searchbox', { name: 'Search the project' })
  await box.fill('needle')
  await expect(page.getByText(/^2,000 lines in 1 file/)).toBeVisible()
  await box.fill('hay')
  await expect(page.getByText('The first 2,000 lines in 1 file')).toBeVisible()
})

test('a message holds 8 images, and the rest are refused', async ({ page, latch, model }) => {
  await latch.start({ a: 'a' })
  const url = await page.evaluate(() => document.createElement('canvas').toDataURL())
  const image = { name: 'a.png', mimeType: 'image/png', buffer: Buffer.from(url.split(',')[1], 'base64') }
  const picker = page.waitForEvent('filechooser')
  await latch.button('Attach images').click()
  await (await picker).setFiles(Array(50).fill(image))
  await expect(page.getByRole('alert')).toContainText('at most 8 images')
  await latch.chat('What are these?', 'Blanks.')
  expect(JSON.stringify(model.requests).match(/base64,/g)).toHaveLength(8)
})
