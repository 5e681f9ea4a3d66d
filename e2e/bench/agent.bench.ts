import { gzipSync } from 'node:zlib'
import { call, drive, expect } from '../support/latch'
import { packageFiles, zipOf } from '../support/zip'
import { test } from './own-browser'
import { median, report, timed } from './report'

const OPERATORS = ['map', 'filter', 'take', 'skip', 'scan', 'last', 'delay', 'retry', 'pairwise', 'first']

/** For each step, the time from the model's answer to the next request: all of Latch, and none of the model. */
const stepTimes = (requests) =>
  requests.slice(1).map((next, index) => next.receivedAt - requests[index].answeredAt)

const sum = (values) => values.reduce((total, value) => total + value, 0)

test('what loads before the start screen works', async ({ page, latch }) => {
  const loading = []
  page.on('response', (response) => /\.(js|css)$/.test(response.url()) && loading.push(response.body()))
  await page.goto('./', { waitUntil: 'networkidle' })
  await expect(latch.button('New project')).toBeEnabled()
  const bytes = sum((await Promise.all(loading)).map((body) => gzipSync(body).length))
  report('Script and style before the start screen, gzipped', bytes / 1000, 'kB', 'target 160')
})

test('what every request carries', async ({ latch, model }) => {
  await latch.start({ a: 'a' })
  for (const [mode, target] of Object.entries({ Ask: '7,000', Build: '15,000' })) {
    await latch.chooseMode(mode)
    await latch.chat('Hello.', 'Hello.')
    const { messages, tools } = model.requests.at(-1)
    const size = messages[0].content.length + JSON.stringify(tools).length
    report(`Instructions and ${tools.length} tool schemas in ${mode}`, size, 'chars', `target ${target}`)
  }
})

for (const run of [1, 2, 3, 4, 5]) {
  test(`30 steps on rxjs, run ${run}`, async ({ ownBrowser, host, model }) => {
    const page = await ownBrowser.attach()
    const latch = drive(page, model)
    await page.goto(host.url)
    await latch.importZip(zipOf(packageFiles('rxjs')))
    await expect(latch.message).toBeVisible()
    await latch.useModel()
    await latch.installed()
    await latch.chooseMode('Agent')
    const steps = OPERATORS.flatMap((name) => {
      const path = `src/internal/operators/${name}.ts`
      const edit = { path, old_text: '## Example', new_text: '## Worked example' }
      return [
        call('grep', { pattern: `export function ${name}\\b` }),
        call('read_file', { path }),
        call('edit_file', edit),
      ]
    })
    const finished = new Promise((done) => model.says(...steps, () => (done(), 'Done.')))
    await latch.message.pressSequentially('Rename the example headings.', { delay: 40 })
    await latch.button('Send').evaluate((send) => void setTimeout(() => send.click(), 1000))
    await ownBrowser.detach()
    await finished
    await expect(drive(await ownBrowser.attach(), model).conversation).toContainText('10 files changed')

    const times = stepTimes(model.requests)
    const byKind = ['grep', 'read', 'edit'].map((kind, offset) => {
      return `${kind} ${median(times.filter((_, index) => index % 3 === offset)).toFixed(1)}`
    })
    report(`30 steps on rxjs in Agent mode, run ${run}`, sum(times), 'ms', `median ms: ${byKind.join(', ')}`)
  })
}

test('step 500 of a turn', async ({ latch, model }) => {
  const names = Array.from({ length: 510 }, (_, index) => `file-${index}.txt`)
  await latch.start(Object.fromEntries(names.map((name) => [name, name])))
  await latch.chooseMode('Agent')
  const finished = new Promise((done) =>
    model.says(...names.map((path) => call('read_file', { path })), () => (done(), 'Done.')),
  )
  await latch.turn(() => latch.send('Read them all.').then(() => finished))
  const times = stepTimes(model.requests)
  const [early, late] = [median(times.slice(2, 11)), median(times.slice(496, 505))]
  report(
    'Step 500 of a turn, its longer request included',
    late,
    'ms',
    `step 5: ${early.toFixed(1)}; target twice that`,
  )
})

test('Stop', async ({ latch, model, page }) => {
  await latch.start({ a: `${'a'.repeat(60)}!` })
  await latch.chooseMode('Agent')
  const jobs = {
    'a stream': [{ text: 'Streaming', pieces: Array(5000).fill(' word'), pauseMs: 2 }, 'Streaming word'],
    'a search that spins': [call('grep', { pattern: '(a+)+$' }), '(a+)+$'],
    'a command that spins': [
      call('shell', { command: `node -e "console.log('spin' + 'ning'); for (;;);"` }),
      'spinning',
    ],
  }
  for (const [job, [reply, shown]] of Object.entries(jobs)) {
    model.says(reply)
    await latch.send('Go.')
    await expect(latch.conversation).toContainText(shown)
    const ms = await latch.button('Stop').evaluate(async (stop) => {
      const start = performance.now()
      stop.click()
      const stopping = () =>
        [...document.querySelectorAll('button')].some((it) => (it.ariaLabel ?? it.textContent) === 'Stop')
      while (stopping()) await new Promise((done) => setTimeout(done))
      return performance.now() - start
    })
    report(`Stop during ${job}`, ms, 'ms', 'target 100')
    await expect(page.locator('[data-turn-end]').last()).toBeVisible()
  }
})

test('heap over 200 turns', async ({ latch, page }) => {
  await latch.start({ 'a.txt': 'alpha' })
  await latch.chooseMode('Agent')
  const browser = await page.context().newCDPSession(page)
  const heapAfter = async (turns) => {
    for (let turn = 0; turn < turns; turn++)
      await latch.chat('Go.', call('read_file', { path: 'a.txt' }), 'Done.')
    await browser.send('HeapProfiler.collectGarbage')
    return (await browser.send('Runtime.getHeapUsage')).usedSize / 2 ** 20
  }
  const early = await heapAfter(40)
  report("The page's heap after 200 turns", await heapAfter(160), 'MB', `after 40: ${early.toFixed(1)}`)
})

test('import and export', async ({ latch, page }) => {
  const zip = zipOf(packageFiles('rxjs'))
  await page.goto('./')
  report(
    'Import rxjs from a zip, until the user can type',
    await timed(() => latch.importZip(zip).then(() => latch.message.waitFor())),
    'ms',
  )
  report('Export rxjs as a zip', await timed(latch.exported), 'ms')
})
