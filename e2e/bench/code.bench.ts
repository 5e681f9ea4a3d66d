import { readFileSync } from 'node:fs'
import { call, expect, test } from '../support/latch'
import { packageFiles } from '../support/zip'
import { median, percentile, report } from './report'
import { takeTimes, timeWorkerCalls } from './worker-calls'

const PACKAGES = [
  'rxjs',
  'openai',
  '@anthropic-ai/sdk',
  'zod',
  '@xterm/xterm',
  'dependency-cruiser',
  '@modelcontextprotocol/sdk',
]

/** Real sources, then built files, until there are 3,000. */
function largeProject() {
  const all = PACKAGES.flatMap((name) =>
    Object.entries(packageFiles(name)).map(([path, bytes]) => [`${name}/${path}`, bytes]),
  )
  const scripts = all.filter(([path]) => /\.(tsx?|m?js)$/.test(path))
  return scripts.toSorted(([a], [b]) => b.includes('/src/') - a.includes('/src/')).slice(0, 3000)
}

test('the index of 3,000 files', async ({ page, latch }) => {
  const files = largeProject()
  const megabytes = files.reduce((sum, [, bytes]) => sum + bytes.length, 0) / 2 ** 20
  await page.addInitScript(timeWorkerCalls)
  await latch.start(Object.fromEntries(files))
  report(
    `First index, ${files.length} files, ${megabytes.toFixed(1)} MB`,
    (await takeTimes(page, 'follow'))[0],
    'ms',
    'target 3,000',
  )

  await latch.chooseMode('Agent')
  const { questions } = JSON.parse(readFileSync('e2e/bench/questions/rxjs.json', 'utf8'))
  const searches = questions
    .slice(0, 20)
    .map(({ question, names }) => call('search_code', { query: question, names }))
  await latch.chat('Go', ...searches, 'Done.')
  const queries = (await takeTimes(page, 'search')).slice(1)
  report('Query, median', median(queries), 'ms', 'target 20')
  report('Query, 90th percentile', percentile(queries, 0.9), 'ms')

  await latch.button('New chat').click()
  const writes = searches
    .slice(0, 10)
    .flatMap((search, n) => [call('write_file', { path: 'note.md', content: `Note ${n}` }), search])
  await latch.chat('Go', ...writes, 'Done.')
  report(
    'Update after one edit, with a query, median',
    median((await takeTimes(page, 'search')).slice(1)),
    'ms',
  )

  await page.reload()
  report('Stored index, after a reload', (await takeTimes(page, 'follow'))[0], 'ms')
})

test('checking edits to rxjs', async ({ page, latch, model }) => {
  await page.addInitScript(timeWorkerCalls)
  await latch.start(packageFiles('rxjs'))
  await takeTimes(page, 'follow')
  await latch.chooseMode('Agent')
  const operators = ['map', 'filter', 'take', 'skip', 'scan', 'tap', 'delay', 'first', 'last']
  const edits = (old_text, new_text) =>
    operators.map((name) =>
      call('edit_file', { path: `src/internal/operators/${name}.ts`, old_text, new_text, replace_all: true }),
    )
  const steps = (count) =>
    model.requests
      .slice(-count)
      .map((request, at) => request.receivedAt - model.requests.at(at - count - 1).answeredAt)

  await latch.chat('Go', ...edits('## Example', '## Worked example'), 'Done.')
  report('Step with an edit to a comment, median', median(steps(operators.length)), 'ms')
  await latch.chat(
    'Go',
    call('diagnostics', { path: 'src' }),
    call('diagnostics', { path: 'src/index.ts' }),
    'Done.',
  )
  report('Diagnostics of all 250 sources, cold', steps(2)[0], 'ms')
  await latch.chat(
    'Go',
    ...edits('\nexport function', '\nexport const wrong: 1 = 2\nexport function'),
    call('diagnostics', { path: 'src/index.ts' }),
    'Done.',
  )
  report(
    'Step with an edit that breaks types, warm, median',
    median(steps(operators.length + 1).slice(0, -1)),
    'ms',
  )
  report(
    'Type check of one such edit and its importers, median',
    median(await takeTimes(page, 'errorsCaused')),
    'ms',
  )
  expect(model.results().join()).toMatch(/type error|in the background/)
})
