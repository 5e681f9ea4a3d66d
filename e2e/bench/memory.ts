import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { report } from './report'

const MB = 1024 * 1024

/** A profile on disk, as a person has: a test's usual context keeps IndexedDB in memory. */
export const launchOnDisk = ({ playwright, launchOptions }, folder) =>
  playwright.chromium.launchPersistentContext(join(folder, 'profile'), {
    ...launchOptions,
    serviceWorkers: 'block',
  })

/**
 * What it returns reports how far the resident size of the browser's renderers has been above what it is now.
 * Linux keeps each process's high-water mark, so no peak is missed. Elsewhere nothing is reported.
 */
export async function watchMemory(context, files) {
  if (process.platform !== 'linux') return () => {}
  const session = await context.browser().newBrowserCDPSession()
  const { processInfo } = await session.send('SystemInfo.getProcessInfo')
  const total = (field) =>
    processInfo
      .filter(({ type }) => type === 'renderer')
      .map(({ id }) => readFileSync(`/proc/${id}/status`, 'utf8').split(`${field}:`)[1])
      .reduce((sum, kB) => sum + parseInt(kB) / 1024, 0)
  const atStart = total('VmRSS')
  const size = Object.values(files).reduce((sum, content) => sum + Buffer.byteLength(content), 0) / MB
  const limit = `limit ${Math.round(2 * size + 150)} MB for a project of ${Math.round(size)} MB`
  return (what) => report(`Peak memory added, ${what}`, total('VmHWM') - atStart, 'MB', limit)
}
