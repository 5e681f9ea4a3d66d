import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { chromium } from '@playwright/test'
import { test as base } from '../support/latch'

const QUIET = [
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]

/**
 * A browser with a profile on disk, which the test can let go of and take up again. An attached debugger
 * has every request and its body copied to it, which a user's browser does not.
 */
export const test = base.extend({
  ownBrowser: async ({ launchOptions, webContainerHost }, use, testInfo) => {
    const args = [
      ...launchOptions.args,
      ...QUIET,
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      '--headless',
      '--disable-gpu',
      '--window-size=1440,900',
      '--remote-debugging-port=0',
      `--user-data-dir=${testInfo.outputPath('profile')}`,
    ]
    const child = spawn(launchOptions.executablePath, [...args, 'about:blank'])
    const address = await debuggerAddress(child)
    let browser

    await use({
      async attach() {
        browser = await chromium.connectOverCDP(address)
        const [page] = browser.contexts()[0].pages()
        await page.addInitScript(
          (url) => (globalThis.WEBCONTAINER_API_IFRAME_URL = url),
          webContainerHost.url,
        )
        return page
      },
      detach: () => browser.close(),
    })
    child.kill()
    await once(child, 'exit')
  },
})

function debuggerAddress(child) {
  return new Promise((found, failed) => {
    createInterface(child.stderr).on('line', (line) => /ws:\S+/.test(line) && found(/ws:\S+/.exec(line)[0]))
    child.on('exit', () => failed(new Error('Chromium did not start.')))
  })
}
