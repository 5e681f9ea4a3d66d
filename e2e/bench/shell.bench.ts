import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { call, expect, test } from '../support/latch'
import { agentRuns, openTerminal } from '../support/terminal'
import { packageFiles } from '../support/zip'
import { median, percentile, report, timed } from './report'

const RUNS = 15

/** Has the model make these calls one at a time. For each, the time from its answer to the next request. */
async function stepTimes({ latch, model }, calls) {
  const first = model.requests.length
  const finished = new Promise((done) => model.says(...calls, () => (done(), 'Done.')))
  // Polling the page would take time from what is measured.
  await latch.turn(() => latch.send('Go.').then(() => finished))
  const requests = model.requests.slice(first)
  return requests.slice(1).map((next, index) => next.receivedAt - requests[index].answeredAt)
}

/** The comment keeps the calls from counting as one call repeated. */
const repeated = (command, times = RUNS) =>
  Array.from({ length: times }, (_, index) => call('shell', { command: `${command} # ${index}` }))

/** Runs a job in a folder that holds these files. */
async function onDisk(files, job) {
  const folder = mkdtempSync(join(tmpdir(), 'latch-bench-'))
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
  return job(folder).finally(() => rmSync(folder, { recursive: true }))
}

test('commands on rxjs', async ({ latch, model }) => {
  const files = packageFiles('rxjs')
  await latch.start(files)
  await latch.chooseMode('Agent')
  const [cold] = await stepTimes({ latch, model }, repeated('echo hello', 5))
  report('The first shell command of a page load, as a whole step', cold, 'ms')

  // Calls that do next to nothing show what a step costs without the shell. They alternate, since steps slow as a chat grows.
  const read = (index) => call('read_file', { path: 'README.md', offset: index + 1, limit: 1 })
  async function added(command, withoutShell = read) {
    const pairs = repeated(command).flatMap((it, index) => [it, withoutShell(index)])
    const times = await stepTimes({ latch, model }, pairs)
    const [shell, bare] = [0, 1].map((side) => median(times.filter((_, index) => index % 2 === side)))
    return shell - bare
  }
  for (const command of ['echo hello', 'cat package.json | wc -l']) {
    report(`Added by the shell, warm: ${command}`, await added(command), 'ms', 'target 10')
  }

  const write = (index) => call('write_file', { path: `tool-${index}.txt`, content: 'x' })
  report(
    'Added by the shell, warm: a write, over write_file',
    await added('echo x > $RANDOM.txt', write),
    'ms',
    'target 10',
  )

  const hasRipgrep = spawnSync('rg', ['--version']).status === 0
  for (const pattern of ['export function [a-z]+Map\\b', '(throttle|debounce)Time\\(']) {
    const command = `grep -rnE '${pattern}' .`
    const ms = await added(command)
    const [output] = await agentRuns({ latch, model }, `${command} | wc -l`)
    let beside = 'ripgrep is not installed, so not compared'
    if (hasRipgrep) {
      beside = await onDisk(files, async (cwd) => {
        const rg = () =>
          execFileSync('rg', ['-n', '-uu', pattern, '.'], { cwd, encoding: 'utf8', maxBuffer: 1e8 })
        expect(Number(output)).toBe(rg().split('\n').length - 1)
        const times = []
        for (let run = 0; run < RUNS; run++) times.push(await timed(rg))
        return `native ripgrep ${median(times).toFixed(1)}`
      })
    }
    report(`grep -rE '${pattern}', ${Object.keys(files).length} files`, ms, 'ms', beside)
  }
})

test('the terminal under load', async ({ page, latch }) => {
  await latch.start({ 'a.txt': '' })
  const terminal = await openTerminal(page)
  await terminal.run('true')

  /** From the next press of a key until the screen matches, and the longest gap between frames meanwhile. */
  const watch = (key, pattern) =>
    page.evaluate(
      ([wanted, source]) => {
        const { promise, resolve } = Promise.withResolvers()
        globalThis.watched = promise
        const onKey = ({ key: pressed, timeStamp: start }) => {
          if (pressed !== wanted) return
          removeEventListener('keydown', onKey, true)
          const gaps = []
          const frame = (last) => {
            const now = performance.now()
            gaps.push(now - last)
            const text = document.querySelector('.xterm-rows').textContent
            if (new RegExp(source).test(text)) resolve({ ms: now - start, gaps })
            else requestAnimationFrame(() => frame(now))
          }
          frame(performance.now())
        }
        addEventListener('keydown', onKey, true)
      },
      [key, pattern.source],
    )
  const watched = () => page.evaluate(() => globalThis.watched)

  for (const command of ['seq 50000', 'for i in $(seq 50000); do echo $i; done']) {
    await watch('Enter', /49999\s*50000\s*~\s\$/)
    await terminal.start(command)
    const { ms, gaps } = await watched()
    report(`50,000 lines: ${command}`, ms, 'ms', `longest frame ${percentile(gaps, 1).toFixed(0)}`)
  }

  for (const [what, command] of [
    ['a spin', 'echo 1; while true; do :; done'],
    ['a flood', 'while true; do seq 1000; done'],
  ]) {
    const times = []
    for (let run = 0; run < 5; run++) {
      await terminal.start(command)
      await terminal.shows(/^\d+$/m)
      await watch('c', /\^C\s*~\s\$/)
      await page.keyboard.press('Control+c')
      times.push((await watched()).ms)
    }
    report(`From Ctrl+C to the prompt, in ${what}`, median(times), 'ms', 'target 100')
  }
})

test('Stop during a flood of output', async ({ latch, model }) => {
  await latch.start({ 'a.txt': '' })
  await latch.chooseMode('Agent')
  const times = []
  for (let run = 0; run < 5; run++) {
    model.says(call('shell', { command: `while true; do seq -s ' run${run} ' 2; seq 50; done` }))
    await latch.turn(async () => {
      await latch.send('Flood.')
      await expect(latch.conversation).toContainText(`1 run${run} 2`)
      const ms = await latch.button('Stop').evaluate(async (stop) => {
        const ends = () => document.querySelectorAll('[data-turn-end]').length
        const [start, before] = [performance.now(), ends()]
        stop.click()
        while (ends() === before) await new Promise(requestAnimationFrame)
        return performance.now() - start
      })
      times.push(ms)
    })
  }
  report("From Stop to the turn's end, in a flood", median(times), 'ms', 'target 100')
})
