import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from '@playwright/test'
import { packageFiles } from './zip'

/** The Preview tab, and the page that it shows. */
export function previewIn(page) {
  const frames = page.locator('iframe[title="Preview page"]')
  const log = page.getByRole('log', { name: 'Page console' })
  return {
    frames,
    site: frames.first().contentFrame().locator('iframe').contentFrame(),
    address: page.getByRole('textbox', { name: 'Address' }),
    problem: page.getByRole('alert').filter({ hasText: 'Fix this' }),
    open: () => page.getByRole('tab', { name: 'Preview' }).click(),
    async console() {
      if (await log.isHidden()) await page.getByRole('button', { name: /^Console/ }).click()
      await expect(log).toBeVisible()
      return log
    },
  }
}

/** A template's files, to start a test's project from. */
export function templateFiles(id) {
  const { _gitignore, ...files } = packageFiles(`../src/templates/${id}`)
  return { ...files, '.gitignore': _gitignore }
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}
