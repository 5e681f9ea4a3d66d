import { expect, test } from '../support/latch'
import { bundle, serveWorkspacePage } from '../support/workspace-page'
import { zipOf } from '../support/zip'
import { corpus } from './corpus'
import { launchOnDisk, watchMemory } from './memory'
import { median, report } from './report'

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
  // A batch at a time, as a search reads them.
  let count = 0
  while (count < hashes.length) count += (await files.blobs(hashes.slice(count, count + 1000))).length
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

// At 30,000 files the comparison takes minutes, nearly all of it lightning-fs's.
for (const count of [3000, 30_000]) {
  const size = `${count.toLocaleString('en')} files`

  test(`storage of ${count} files`, async ({ playwright, launchOptions }, { outputDir }) => {
    const lightning = await bundle(new URL('./storage-worker.ts', import.meta.url), 'lightning')
    const files = corpus(count)
    const host = await serveWorkspacePage({ '/corpus.zip': zipOf(files), '/lightning.js': lightning })
    const context = await launchOnDisk({ playwright, launchOptions }, outputDir)
    const page = await context.newPage()
    await page.goto(host.url)
    const reportPeak = await watchMemory(context, files)
    const ours = await page.evaluate(measureLatch, EDITED)
    reportPeak(`workspace alone, ${size}`)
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
}
