import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { nativeRepository, serveRepository } from '../support/git'
import { test as base, drive, expect } from '../support/latch'
import { zipOf } from '../support/zip'
import { corpus } from './corpus'
import { launchOnDisk, watchMemory } from './memory'
import { takeTimes, timeWorkerCalls } from './worker-calls'

const test = base.extend({
  page: async ({ playwright, launchOptions, host }, use, { outputDir }) => {
    const context = await launchOnDisk({ playwright, launchOptions }, outputDir)
    const [page] = context.pages()
    await page.addInitScript(timeWorkerCalls)
    await page.goto(host.url)
    await expect(page.getByLabel('Import zip')).toBeAttached()
    await use(page)
    await context.close()
  },
})

async function indexAndExport(page) {
  await takeTimes(page, 'follow')
  const download = page.waitForEvent('download', { timeout: 120_000 })
  await page.getByRole('button', { name: 'Export zip' }).click()
  await download
}

for (const count of [3000, 30_000]) {
  const size = `${count.toLocaleString('en')} files`

  test(`memory of an import of ${count} files`, async ({ page }, { outputDir }) => {
    const files = corpus(count)
    writeFileSync(join(outputDir, 'corpus.zip'), zipOf(files))
    const reportPeak = await watchMemory(page.context(), files)
    await page.getByLabel('Import zip').setInputFiles(join(outputDir, 'corpus.zip'))
    await indexAndExport(page)
    reportPeak(`import, index and export, ${size}`)
  })

  test(`memory of a clone of ${count} files`, async ({ page }) => {
    const files = corpus(count)
    const origin = nativeRepository(files)
    origin.git('repack', '-adq')
    const server = await serveRepository(origin)
    try {
      const { button } = drive(page)
      const reportPeak = await watchMemory(page.context(), files)
      await button('Clone repository').click()
      await page.getByLabel('Repository URL').fill(server.url)
      await button('Clone').click()
      await indexAndExport(page)
      reportPeak(`clone, index and export, ${size}`)
    } finally {
      await server.close()
      origin.remove()
    }
  })
}
