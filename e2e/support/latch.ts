import { readFile } from 'node:fs/promises'
import { test as base, expect } from '@playwright/test'
import { serveApp } from '../../src/cli/serve'
import { startModel } from './model'
import { listen } from './server'
import { unzip, zipOf } from './zip'

/** Works Latch as a person does, by the names on its controls. */
export function drive(page, model) {
  const button = (name) => page.getByRole('button', { name, exact: true })
  const conversation = page.getByRole('log', { name: 'Conversation' })
  const message = page.getByRole('textbox', { name: 'Message' })
  const mode = page.getByLabel('Mode', { exact: true })

  const latch = {
    button,
    conversation,
    message,
    mode,
    files: page.getByRole('tree', { name: 'Files' }),

    async importZip(zip, name = 'project.zip') {
      await page.getByLabel('Import zip').setInputFiles({ name, mimeType: 'application/zip', buffer: zip })
    },

    /** Opens the app with a project of these files, and the scripted model. */
    async start(files) {
      await page.goto('./')
      await latch.importZip(zipOf(files))
      await expect(message).toBeVisible()
      await latch.useModel()
    },

    async useModel(url = model.url) {
      await button('Settings').click()
      const dialog = page.getByRole('dialog')
      await dialog.getByLabel('Provider', { exact: true }).selectOption({ label: 'Custom' })
      await dialog.getByLabel('Base URL').fill(url)
      await dialog.getByLabel('API key', { exact: true }).fill('test-key')
      await dialog.getByLabel('Model', { exact: true }).fill('scripted')
      await button('Save').click()
      await expect(dialog).toBeHidden()
    },

    async chooseMode(label) {
      await mode.click()
      await page.getByRole('option', { name: new RegExp(`^${label}`) }).click()
      await expect(mode).toContainText(label)
    },

    async send(text) {
      await message.fill(text)
      await button('Send').click()
    },

    /** Starts a turn with `act`, and waits for its end. */
    async turn(act) {
      const last = () =>
        page.evaluate(() => [...document.querySelectorAll('[data-turn-end]')].at(-1)?.dataset.turnEnd)
      const before = await last()
      await act()
      await expect.poll(last, { timeout: 90_000, intervals: [50] }).not.toBe(before)
      await expect(button('Stop')).toBeHidden()
    },

    /** Sends a message that the model answers with these replies, and waits for the turn's end. */
    async chat(text, ...replies) {
      model.says(...replies)
      await latch.turn(() => latch.send(text))
    },

    /** The working files, by way of Export zip. */
    async exported() {
      const download = page.waitForEvent('download')
      await button('Export zip').click()
      return unzip(await readFile(await (await download).path()))
    },

    async exportedText() {
      return Object.fromEntries(
        Object.entries(await latch.exported()).map(([path, it]) => [path, String(it)]),
      )
    },

    /** Waits until the service worker has the whole app and serves the page. */
    async installed() {
      await page.waitForFunction(() => navigator.serviceWorker.controller, null, { timeout: 90_000 })
    },
  }
  return latch
}

export const test = base.extend({
  // Precaching the app costs seconds. A test of offline use asks for it: test.use({ serviceWorkers: 'allow' }).
  serviceWorkers: 'block',

  /** The app's own host. Closing it takes Latch offline, and leaves a loopback model within reach. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host = await listen(serveApp('dist/app'))
    await use(host)
    await host.close()
  },

  baseURL: ({ host }, use) => use(`${host.url}/`),

  // oxlint-disable-next-line no-empty-pattern -- As above.
  model: async ({}, use) => {
    const model = await startModel()
    await use(model)
    await model.close()
  },

  /** Stands for WebContainer's host, which no test may try. This one drops every request, as if offline. */
  // oxlint-disable-next-line no-empty-pattern -- As above.
  webContainerHost: async ({}, use) => {
    const host = await listen((request) => request.destroy())
    await use(host)
    await host.close()
  },

  context: async ({ context, webContainerHost }, use) => {
    await context.addInitScript((url) => (globalThis.WEBCONTAINER_API_IFRAME_URL = url), webContainerHost.url)
    await use(context)
  },

  latch: ({ page, model }, use) => use(drive(page, model)),
})

export { expect }
export { call } from './model'
