import { agentRuns } from '../support/terminal'
import { expect, test } from '../support/workbench'
import { zipOf } from '../support/zip'
import { median, percentile, report, timed } from './report'

const RUNS = 5
const REOPEN_TARGET_MS = 300

const source = (n) => `export function step${n}(value: number) {\n  return value + ${n}\n}\n`.repeat(10)

const project = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`src/part${n % 100}/file${n}.ts`, source(n)]))

/** Notes, on the page's own clock, the frame in which each thing can first be typed in. */
function watchForInputs() {
  const selectors = { message: 'textarea', editor: '.cm-content' }
  window.ready = {}
  const look = () => {
    for (const [name, selector] of Object.entries(selectors)) {
      if (document.querySelector(selector)) window.ready[name] ??= performance.now()
    }
    if (!window.ready.editor) requestAnimationFrame(look)
  }
  look()
}

/** For each key, the time from its press to the end of the frame that shows it. */
async function keyTimes(page, text) {
  await page.evaluate(() => {
    window.times = []
    window.onkeydown = ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.times.push(performance.now() - timeStamp)))
  })
  await page.keyboard.type(text, { delay: 60 })
  return page.evaluate(() => window.times)
}

// An installed app loads from the service worker's cache, and that is how a project is reopened.
test.use({ serviceWorkers: 'allow' })

for (const count of [3000, 30_000]) {
  test(`a project of ${count} files`, async ({ page, bench, latch }) => {
    const name = `${count.toLocaleString('en')} files`
    const zip = zipOf({ ...project(count - 1), 'package.json': '{}' })
    await page.goto('./')
    await latch.installed()
    const importing = await timed(async () => {
      await latch.importZip(zip)
      await latch.message.waitFor({ timeout: 300_000 })
    })
    report(`${name}: import a zip`, importing, 'ms')
    await bench.edit('src/part7/file7.ts')

    await page.addInitScript(watchForInputs)
    const runs = []
    for (let run = 0; run < RUNS; run++) {
      await page.reload()
      runs.push(await (await page.waitForFunction(() => window.ready.editor && window.ready)).jsonValue())
    }
    const target = count === 3000 ? `target ${REOPEN_TARGET_MS} ms` : `target ${5 * REOPEN_TARGET_MS} ms`
    report(
      `${name}: reload until the message box takes typing`,
      median(runs.map((it) => it.message)),
      'ms',
      target,
    )
    report(`${name}: reload until the editor takes typing`, median(runs.map((it) => it.editor)), 'ms', target)

    await page.keyboard.press('ControlOrMeta+p')
    report(`${name}: slowest key in quick open`, Math.max(...(await keyTimes(page, 'part42file1342'))), 'ms')
    await page.keyboard.press('Enter')
    await expect(bench.editor).toContainText('step1342')

    await page.keyboard.press('ControlOrMeta+Shift+F')
    const searching = await timed(async () => {
      await page.getByRole('searchbox').fill('step2998(')
      await page.getByRole('option').first().waitFor()
    })
    report(`${name}: first search`, searching, 'ms')
  })
}

test('typing in the editor', async ({ page, bench }) => {
  await bench.start({ 'small.css': 'a { color: red }\n', 'large.css': 'a { color: red }\n'.repeat(300_000) })
  for (const [path, size] of Object.entries({ 'small.css': '1 line', 'large.css': '5 MB' })) {
    report(`Editor, ${size}: open`, await timed(() => bench.edit(path)), 'ms')
    const times = await keyTimes(page, 'the quick brown fox jumps over the lazy dog')
    report(`Editor, ${size}: a key, 95th percentile`, percentile(times, 0.95), 'ms')
    await bench.saved()
  }
})

/** The longest task of the page's main thread while `act` runs, in processor time, which other load does not add to. */
async function reportLongestTask(page, what, act) {
  const browser = page.context().browser()
  await browser.startTracing(page, {
    categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'],
  })
  await act()
  await page.evaluate(() => new Promise((done) => requestIdleCallback(done)))
  const { traceEvents } = JSON.parse(await browser.stopTracing())
  const main = traceEvents.find(({ name }) => name === 'Paint')
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) => name === 'RunTask' && pid === main.pid && tid === main.tid,
  )
  report(
    `${what}: longest task`,
    tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur), 0) / 1000,
    'ms',
    'target 50 ms',
  )
}

test('finding a path among 100,000', async ({ page, bench, latch }) => {
  await page.goto('./')
  await latch.importZip(zipOf(Object.fromEntries(Object.keys(project(99_999)).map((path) => [path, '']))))
  await latch.message.waitFor({ timeout: 300_000 })
  await reportLongestTask(page, '100,000 files, quick open', async () => {
    await page.keyboard.press('ControlOrMeta+p')
    await page.keyboard.type('part42file1342\n', { delay: 60 })
    await bench.editor.waitFor()
  })
  await reportLongestTask(page, '100,000 files, @ in a message', () =>
    latch.message.pressSequentially('@part42file1342', { delay: 60 }),
  )
})

test('the diff of a large file whose lines were shuffled', async ({ page, bench, latch, model }) => {
  const lines = Array.from({ length: 20_000 }, (_, n) => `export const value${(n * 7919) % 20_000} = ${n}\n`)
  await latch.start({ 'large.ts': lines.join('') })
  await latch.chooseMode('Agent')
  await agentRuns({ latch, model }, 'sort large.ts > sorted; mv sorted large.ts')
  await reportLongestTask(page, '20,000 shuffled lines, Review', async () => {
    await latch.button('Review changes').click()
    await page.getByText(/^Show more/).click()
    await page.getByText(/^Show more/).hover()
  })
  await page.keyboard.press('Escape')
  await reportLongestTask(page, '20,000 shuffled lines, Changes', async () => {
    await bench.tab('Changes').click()
    await page
      .getByRole('region', { name: 'Dock' })
      .getByText(/^Show more/)
      .hover()
  })
})
