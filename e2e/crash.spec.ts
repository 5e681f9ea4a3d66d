import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from '@playwright/test'
import * as fc from 'fast-check'
import { serveWorkspacePage } from './support/workspace-page'

const KILLS = 100
const BULK = 200

/**
 * Runs in the page. Step N is one change set that writes N to `step`, and if N is odd, to 200 other files
 * as well. Every fifth is then committed, and every seventh followed by reclaiming.
 */
async function workForEver({ project, from, bulk }) {
  const { workspace, files, git } = globalThis.opened
  for (let step = from; ; step++) {
    const paths = ['step', ...Array.from({ length: step % 2 ? bulk : 0 }, (_, n) => `bulk/${n}`)]
    console.log(`writing ${step}`)
    await files.apply(paths.map((path) => ({ path, content: new TextEncoder().encode(`${path} ${step}`) })))
    console.log(`written ${step}`)
    if (step % 5 === 0) {
      await git('commit', '--all', '-m', String(step))
      console.log(`committed ${step}`)
    }
    if (step % 7 === 0) await workspace.reclaim(project)
  }
}

/** Runs in the page: all that the project has, as a new tab finds it. */
async function look(project) {
  const started = globalThis.client.startWorkspace()
  const { files, tree, git } = await started.open(project)
  globalThis.opened = { workspace: started.workspace, files, git }
  const entries = (await tree()).files()
  const contents = await files.blobs(entries.map(([, { hash }]) => hash))
  return {
    texts: Object.fromEntries(
      entries.map(([path], n) => [path, new TextDecoder().decode(contents[n].slice())]),
    ),
    status: await git('status', '--short'),
    lastCommit: (await git('log', '-1', '--format=%s')).trim(),
    committed: await git('show', 'HEAD:step'),
  }
}

function filesAt(step) {
  const bulk = Array.from({ length: BULK }, (_, n) => [
    `bulk/${n}`,
    `bulk/${n} ${step % 2 ? step : step - 1}`,
  ])
  return { step: `step ${step}`, ...Object.fromEntries(bulk) }
}

test(`the page dies at ${KILLS} random moments: every acknowledged write is there, and none by halves`, async ({
  context,
}) => {
  test.setTimeout(600_000)
  const host = await serveWorkspacePage()
  async function newPage() {
    const page = await context.newPage()
    await page.goto(host.url)
    return page
  }
  // It also keeps the off-the-record storage alive between the others.
  const first = await newPage()
  const project = await first.evaluate(async (texts) => {
    const { create, stop } = globalThis.client.startWorkspace()
    const files = Object.entries(texts).map(([path, text]) => ({ path, content: new Blob([text]) }))
    return create({ kind: 'files', files }).finally(stop)
  }, filesAt(1))

  const heard = { writing: 1, written: 1, committed: 0 }
  let inBulkChange = 0
  // After so many steps have begun, and then so many milliseconds.
  const moments = await fc.sample(fc.noBias(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.nat(40))), {
    seed: 1,
    numRuns: KILLS,
  })
  for (const moment of [...moments, undefined]) {
    const page = await newPage()
    const { texts, status, lastCommit, committed } = await page.evaluate(look, project)
    const step = Number(texts.step.split(' ')[1])
    const commit = Number(lastCommit) || 1
    expect(step).toBeGreaterThanOrEqual(heard.written)
    expect(texts).toEqual(filesAt(step))
    expect(commit).toBeGreaterThanOrEqual(heard.committed)
    expect(committed).toBe(`step ${commit}`)
    const inCommit = filesAt(commit)
    const differing = Object.keys(texts).filter((path) => texts[path] !== inCommit[path])
    expect(status.split('\n').filter(Boolean)).toEqual(differing.sort().map((path) => ` M ${path}`))
    if (!moment) break

    const browser = await context.newCDPSession(page)
    await new Promise((begun, failed) => {
      page.on('console', (message) => {
        const [what, number] = message.text().split(' ')
        heard[what] = Number(number)
        if (heard.writing >= step + moment[0]) begun()
      })
      heard.writing = heard.written = step
      page.evaluate(workForEver, { project, from: step + 1, bulk: BULK }).catch(failed)
    })
    await sleep(moment[1])
    const crashed = page.waitForEvent('crash')
    browser.send('Page.crash').catch(() => {})
    await crashed
    if (heard.writing > heard.written && heard.writing % 2) inBulkChange++
    await page.close()
  }
  expect(inBulkChange).toBeGreaterThan(0)
  await host.close()
})
