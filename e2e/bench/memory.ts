import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { report } from './report'

const MB = 1024 * 1024
const SAMPLE_MS = 20

/** A profile on disk, as a person has: a test's usual context keeps IndexedDB in memory. */
export const launchOnDisk = ({ playwright, launchOptions }, folder) =>
  playwright.chromium.launchPersistentContext(join(folder, 'profile'), {
    ...launchOptions,
    serviceWorkers: 'block',
  })

/**
 * What it returns reports how far the resident size of the browser's renderers has been above what it is now.
 * Samples can miss a peak, and Linux's high-water mark can be reset, so the higher of the two counts.
 * On other systems nothing is reported.
 */
export async function watchMemory(context, files) {
  if (process.platform !== 'linux') return () => {}
  // A renderer that is still starting would add its own size.
  await sleep(1500)
  const session = await context.browser().newBrowserCDPSession()
  const { processInfo } = await session.send('SystemInfo.getProcessInfo')
  const total = (field) =>
    processInfo
      .filter(({ type }) => type === 'renderer')
      .map(({ id }) => readFileSync(`/proc/${id}/status`, 'utf8').split(`${field}:`)[1])
      .reduce((sum, kB) => sum + parseInt(kB) / 1024, 0)
  const atStart = total('VmRSS')
  let sampled = atStart
  const sampling = setInterval(() => (sampled = Math.max(sampled, total('VmRSS'))), SAMPLE_MS).unref()
  const size = Object.values(files).reduce((sum, content) => sum + Buffer.byteLength(content), 0) / MB
  const limit = `limit ${Math.round(2 * size + 150)} MB for a project of ${Math.round(size)} MB`
  return (what) => {
    clearInterval(sampling)
    report(`Peak memory added, ${what}`, Math.max(sampled, total('VmHWM')) - atStart, 'MB', limit)
  }
}
