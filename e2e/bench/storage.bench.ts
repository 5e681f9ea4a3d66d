import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../support/latch'
import { bundle, serveWorkspacePage } from '../support/workspace-page'
import { zipOf } from '../support/zip'
import { corpus } from './corpus'
import { median, report } from './report'

const MB = 1024 * 1024
const EDITED = 'copy0/README.md'

/** Runs in the page, against the built worker. Each figure is in a worker that has just started. */
async function measureLatch(edited) {
  const zip = await (await fetch('corpus.zip')).blob()
  const times = { checkpoints: [] }
  async function timed(name, job) {
    const start = performance.now()
    const result = await job()
    if (name === 'checkpoints') times.checkpoints.push(performance.now() - start)
    else times[name] = performance.now() - start
    return result
  }
  async function startWorker() {
    const started = globalThis.client.startWorkspace()
    await started.workspace.revoke('none')
    return started
  }

  const first = await startWorker()
  const project = await timed('import', () => first.create({ kind: 'zip', zip }))
  first.stop()

  const second = await startWorker()
  const reopening = performance.now()
  const { files, tree } = await second.open(project, 'turn')
  const hashes = (await tree()).files().map(([, { hash }]) => hash)
  times.tree = performance.now() - reopening
  const reads = []
  for (let done = 0; done < hashes.length; done += 1000)
    reads.push(files.blobs(hashes.slice(done, done + 1000)).then((it) => it.length))
  const count = (await Promise.all(reads)).reduce((sum, it) => sum + it)
  times.reopen = performance.now() - reopening

  for (let round = 0; round < 21; round++)
    await timed('checkpoints', () =>
      files.apply([{ path: edited, content: new TextEncoder().encode(`edit ${round}`) }]),
    )
  await timed('export', () => second.workspace.exportZip(project, { withGit: false }))
  await timed('branch', () => second.workspace.branches.create(project))
  await timed('reclaim', () => second.workspace.reclaim(project))
  second.stop()
  return { ...times, count }
}

const measureLightning = (edited) =>
  new Promise((resolve) => {
    const worker = new Worker('lightning.js')
    worker.addEventListener('message', ({ data }) => (worker.terminate(), resolve(data)))
    worker.addEventListener('error', ({ message }) => resolve({ error: message }))
    worker.postMessage(edited)
  })

/** A profile on disk, as a person has: a test's usual context keeps IndexedDB in memory. */
const launch = ({ playwright, launchOptions }, folder) =>
  playwright.chromium.launchPersistentContext(join(folder, 'profile'), {
    ...launchOptions,
    serviceWorkers: 'block',
  })

/** Follows the resident size of the browser's renderers. What it returns ends that, and gives the peak growth. */
async function watchMemory(context) {
  const session = await context.browser().newBrowserCDPSession()
  const { processInfo } = await session.send('SystemInfo.getProcessInfo')
  const renderers = processInfo.flatMap(({ type, id }) => (type === 'renderer' ? id : [])).join()
  const sizes = () =>
    String(execFileSync('ps', ['-o', 'rss=', '-p', renderers]))
      .trim()
      .split(/\s+/)
  const resident = () => sizes().reduce((sum, kB) => sum + kB / 1024, 0)
  const atStart = resident()
  let peak = atStart
  const sampling = setInterval(() => (peak = Math.max(peak, resident())), 200)
  return () => (clearInterval(sampling), peak - atStart)
}

function limitFor(files) {
  const size = Object.values(files).reduce((sum, text) => sum + Buffer.byteLength(text), 0) / MB
  return `limit ${Math.round(2 * size + 150)} MB for a project of ${Math.round(size)} MB`
}

// At 30,000 files the comparison takes minutes, nearly all of it lightning-fs's.
for (const count of [3000, 30_000]) {
  const size = `${count.toLocaleString('en')} files`

  test(`storage of ${count} files`, async ({ playwright, launchOptions }, { outputDir }) => {
    const lightning = await bundle(new URL('./storage-worker.ts', import.meta.url), 'lightning')
    const files = corpus(count)
    const host = await serveWorkspacePage({ '/corpus.zip': zipOf(files), '/lightning.js': lightning })
    const context = await launch({ playwright, launchOptions }, outputDir)
    const page = await context.newPage()
    await page.goto(host.url)
    const growth = await watchMemory(context)
    const ours = await page.evaluate(measureLatch, EDITED)
    report(`Peak memory added, workspace alone, ${size}`, growth(), 'MB', limitFor(files))
    ours.checkpoint = median(ours.checkpoints)
    const theirs = await page.evaluate(measureLightning, EDITED)
    await Promise.all([context.close(), host.close()])
    expect([ours, theirs]).toMatchObject([{ count }, { count }])

    const compare = (what, own, other, target) =>
      report(
        `${what}, ${size}`,
        own,
        'ms',
        `lightning-fs ${Math.round(other)} ms: ${(other / own).toFixed(1)} times${target ? ` (target ${target})` : ''}`,
      )
    compare('Import a zip, with its first commit', ours.import, theirs.import, 10)
    compare('The same, beside only writing the files', ours.import, theirs.written)
    compare('Reopen and read every file', ours.reopen, theirs.reopen, 10)
    compare('One edit and its checkpoint', ours.checkpoint, theirs.checkpoint, 50)
    report(`Reopen, until the tree is there, ${size}`, ours.tree, 'ms')
    report(`Export a zip, ${size}`, ours.export, 'ms')
    report(`Make a plan branch, ${size}`, ours.branch, 'ms')
    report(`Reclaim space, ${size}`, ours.reclaim, 'ms')
  })

  test(`memory with ${count} files`, async ({ playwright, launchOptions, host }, { outputDir }) => {
    const files = corpus(count)
    mkdirSync(outputDir, { recursive: true })
    writeFileSync(join(outputDir, 'corpus.zip'), zipOf(files))
    const context = await launch({ playwright, launchOptions }, outputDir)
    const [page] = context.pages()
    await page.goto(host.url)
    await expect(page.getByLabel('Import zip')).toBeAttached()

    const growth = await watchMemory(context)
    await page.getByLabel('Import zip').setInputFiles(join(outputDir, 'corpus.zip'))
    await expect(page.getByRole('tree', { name: 'Files' })).toContainText('copy0', { timeout: 300_000 })
    const download = page.waitForEvent('download', { timeout: 300_000 })
    await page.getByRole('button', { name: 'Export zip' }).click()
    await download
    report(`Peak memory added, whole app: import, index, export, ${size}`, growth(), 'MB', limitFor(files))
    await context.close()
  })
}
