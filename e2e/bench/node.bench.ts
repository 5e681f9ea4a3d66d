import { call, expect, test, VITEST } from '../support/node'
import { templateFiles } from '../support/preview'
import { openTerminal } from '../support/terminal'
import { median, report, timed } from './report'

const RUNS = 7

/** From the model's call to the request that carries its result, so the agent's own work is counted too. */
async function commandTime({ latch, model }, command, expected) {
  await latch.chat('Run.', call('shell', { command }), 'Done.')
  expect(model.results().at(-1)).toMatch(expected)
  const [asked, told] = model.requests.slice(-2)
  return told.receivedAt - asked.answeredAt
}

/** Takes turns, so that a busy machine slows both alike. */
async function sideBySide(what, embedded, real, goal) {
  const [ours, theirs] = [[], []]
  for (let run = 0; run < RUNS; run++) {
    ours.push(await embedded(run))
    theirs.push(await timed(() => expect(real().status).toBe(0)))
  }
  report(what, median(ours), 'ms', `native ${Math.round(median(theirs))} ms${goal ? `; ${goal}` : ''}`)
}

test('tests and scripts, beside Node', async ({ engine, latch, model, native }) => {
  const files = { ...templateFiles('library'), 'hello.js': 'console.log("hello")' }
  const node = native(files)
  const time = (command, expected) => commandTime({ latch, model }, command, expected)
  const one = 'test/allocate.test.ts'
  await engine.start(files)

  report('First vitest run after loading the page', await time(`vitest run ${one}`, '3 passed'), 'ms')
  await sideBySide(
    'Edit, then rerun one test file',
    (run) => time(`echo '// ${run}' >> src/allocate.ts; vitest run ${one}`, '3 passed'),
    () => node(VITEST, 'run', one),
    'goal: half',
  )
  await sideBySide(
    "Rerun the library template's tests",
    () => time('vitest run', 'Files  3 passed'),
    () => node(VITEST, 'run'),
    'goal: half',
  )
  await sideBySide(
    'node hello.js',
    () => time('node hello.js', 'hello'),
    () => node('hello.js'),
  )
})

test('a large node_modules', async ({ engine, latch, model }) => {
  const install = `
    for (let at = 0; at < 20_000; at++) {
      const folder = 'node_modules/p' + (at % 500) + '/lib' + (at % 7)
      fs.mkdirSync(folder, { recursive: true })
      fs.writeFileSync(folder + '/f' + at + '.js', 'module.exports = ' + at + ' //'.padEnd(3000, 'x'))
    }`
  await engine.start({ 'main.js': 'console.log(require("p7/lib0/f7"))' })
  report(
    'A script writes 20,000 files (60 MB)',
    await commandTime({ latch, model }, `node -e "${install}"`, 'No output'),
    'ms',
  )
  const time = (command) => commandTime({ latch, model }, command, /^7$/)
  report('First script that loads one of them', await time('node main.js'), 'ms')
  const times = []
  for (let run = 0; run < RUNS; run++) times.push(await time(`echo '// ${run}' >> main.js; node main.js`))
  report('Edit, then run it again', median(times), 'ms')
})

test('stopping an endless loop', async ({ engine, page }) => {
  await engine.start({ 'spin.js': 'console.log("spinning"); for (;;);' })
  const terminal = await openTerminal(page)
  const times = []
  for (let run = 0; run < 3; run++) {
    await terminal.start('node spin.js')
    await terminal.shows(/spinning/)
    const stopped = await terminal.view.evaluateHandle((view) => ({
      ms: new Promise((done) => {
        const rows = view.querySelector('.xterm-rows')
        const onKey = ({ key, timeStamp }) =>
          key === 'c' &&
          new MutationObserver(
            () => /\$\s*$/.test(rows.textContent) && done(performance.now() - timeStamp),
          ).observe(rows, { childList: true, subtree: true })
        view.addEventListener('keydown', onKey, true)
      }),
    }))
    await page.keyboard.press('Control+c')
    times.push(await stopped.evaluate(({ ms }) => ms))
  }
  report('Ctrl+C to the prompt, in an endless loop', median(times), 'ms', 'target 100 ms')
})
