import { basename } from 'node:path'
import { call, expect, test, VITEST } from './support/node'
import { NODE_TEST_FILE, VITEST_SUITE } from './support/test-suites'

const reportOf = (command) =>
  `LATCH_TEST_REPORT=1 ${command} | tail -n 1 | sed 's/^::tests:://' | jq -r '.[] | .state + " " + .file + " > " + .name'`

const NODE_REPORTER = `export default async function* (events) {
  for await (const { type, data } of events) {
    if (!/^test:(pass|fail)$/.test(type) || data.details.type === 'suite') continue
    yield (data.skip || data.todo ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed') + ' ' + data.name + '\\n'
  }
}`

const summaryIn = (output) => /^[^]*duration_ms/.exec(output)[0].replace(/ \([\d.]+ms\)/g, '')

test('each test has the result that Vitest gives it', async ({ engine, native }) => {
  await engine.start(VITEST_SUITE)
  const [embedded, tagged] = await engine.run(
    reportOf('CI= vitest run'),
    `${reportOf('vitest run basics --tags-filter=flaky')} | grep -v ^skipped`,
  )
  const node = native(VITEST_SUITE)
  node(VITEST, 'run', '--reporter=json', '--outputFile=report.json')
  const { testResults } = JSON.parse(node('-p', `fs.readFileSync('report.json', 'utf8')`).stdout)
  const real = testResults.flatMap(({ name, assertionResults }) =>
    assertionResults.map(
      ({ status, ancestorTitles, title }) =>
        `${status.replace('todo', 'skipped')} ${[basename(name), ...ancestorTitles, title].join(' > ')}`,
    ),
  )
  expect(real).toContain('passed mocks.test.ts > mocks a built-in')
  expect(embedded.split('\n').sort()).toEqual(real.sort())
  expect(tagged).toBe('passed basics.test.ts > has a tag')
})

test('each test has the result that node:test gives it', async ({ engine, native }) => {
  const files = { 'a.test.mjs': NODE_TEST_FILE, 'reporter.mjs': NODE_REPORTER }
  await engine.start(files)
  const [embedded, alone] = await engine.run(reportOf('node --test'), 'node a.test.mjs; echo "exit $?"')
  const real = native(files)('--test', '--test-reporter=./reporter.mjs').stdout.trim().split('\n')
  expect(embedded.split('\n').map((line) => line.replace(/ .* > /, ' '))).toEqual(real)
  expect(summaryIn(alone)).toBe(summaryIn(native(files)('a.test.mjs').stdout))
  expect(alone).toMatch(/exit 1$/)
})

test("a file's after hook can clear what would keep it running", async ({ engine }) => {
  await engine.start({
    'a.test.js': `const { after, test } = require('node:test')
      const timer = setInterval(() => {}, 5)
      after(() => clearInterval(timer))
      test('a', () => {})`,
  })
  expect(await engine.run(reportOf('node --test'))).toEqual(['passed a.test.js > a'])
})

test('a test that needs jsdom says to install it', async ({ engine }) => {
  await engine.start({ 'a.test.js': "// @vitest-environment jsdom\ntest('a', () => {})" })
  expect(await engine.run('vitest run --globals')).toEqual([
    expect.stringMatching(/Cannot find module 'jsdom'.*npm install/),
  ])
})

const BROKEN_FILES = {
  'has a syntax error': ['const = 1', 'SyntaxError'],
  'imports what is not there': ['await import("./nowhere.js")', 'Cannot find module'],
  'waits for ever': ['await new Promise(() => {})', /nothing can settle|exited with code 13/],
  'has a test that hangs': ['test("a", () => new Promise(() => {}), 30)', /timed out|not finished/],
  'leaves a rejection': ['test("a", () => { Promise.reject(new Error("lost")) })', 'lost'],
  'has a failing hook': ['beforeEach(() => { throw new Error("hook") }); test("a", () => {})', 'hook'],
  'exits early': ['test("a", () => process.exit(0)); test("b", () => {})', /process.exit|not finished/],
  'throws no error object': ['test("a", () => { throw undefined })', / a\b/],
}

for (const [runner, module] of [
  ['vitest run', 'vitest'],
  ['node --test', 'node:test'],
]) {
  test(`under ${runner}, a broken file never exits 0`, async ({ engine }) => {
    const cases = Object.entries(BROKEN_FILES)
    const header = `import { beforeEach, test } from '${module}'\n`
    await engine.start(
      Object.fromEntries(cases.map(([, [code]], index) => [`${index}.test.mjs`, header + code])),
    )
    const printed = await engine.run(
      ...cases.map((_, index) => `${runner} ${index}.test.mjs 2>&1; echo "exit $?"`),
      `${runner} none.test.mjs; echo "exit $?"`,
    )
    for (const [index, [name, [, cause]]] of cases.entries()) {
      expect.soft(printed[index], name).toMatch(cause)
      expect.soft(printed[index], name).toMatch(/exit 1$/)
    }
    expect(printed.at(-1)).toMatch(/none.test.mjs[^]*exit [1-9]$/)
  })
}

test('snapshots are written as Vitest writes them, and updated on request', async ({
  engine,
  latch,
  native,
}) => {
  const source = `import { expect, test } from 'vitest'
test('kept', () => {
  const value: object = { é: ['\`'] }
  expect(value).toMatchSnapshot()
  expect(value).toMatchInlineSnapshot()
})
`
  await engine.start({ 'a.test.ts': source })
  await engine.run('CI= vitest run')
  const node = native({ 'a.test.ts': source })
  node(VITEST, 'run')
  const paths = ['a.test.ts', '__snapshots__/a.test.ts.snap']
  const real = paths.map((path) => [
    path,
    node('-e', `process.stdout.write(fs.readFileSync('${path}'))`).stdout,
  ])
  expect(await latch.exportedText()).toEqual(Object.fromEntries(real))

  const status = (flags) => `vitest run ${flags} >/dev/null; echo $?`
  const edit = `sed -i 's/{ é/{ b/' a.test.ts`
  expect(
    await engine.run(`${edit}; ${status('')}`, status('-t other'), status('-u'), status('-t kept')),
  ).toEqual(['1', '0', '0', '0'])
})

test('vi.mock below the top level is refused, as Vitest refuses it', async ({ engine, native }) => {
  const files = { 'a.test.js': `import { test, vi } from 'vitest'\ntest('a', () => { vi.mock('node:fs') })` }
  await engine.start(files)
  expect(native(files)(VITEST, 'run').stderr).toContain('top level')
  expect(await engine.run('vitest run; echo "exit $?"')).toEqual([
    expect.stringMatching(/top level[^]*a.test.js:2:19[^]*exit 1$/),
  ])
})

test('a config that needs Vite fails at once, and names WebContainer', async ({ engine }) => {
  await engine.start({
    'vite.config.js': 'export default { plugins: [{ name: "mine", transform() {} }] }',
    'a.test.js': 'import { test } from "vitest"\ntest("a", () => {})',
  })
  expect(await engine.run('vitest run 2>&1; echo "exit $?"')).toEqual([
    expect.stringMatching(/Vite plugins.*WebContainer[^]*exit 1$/),
  ])
})

test.describe('offline, straight after installing', () => {
  test.use({ serviceWorkers: 'allow' })

  test('the agent fixes a failing test in the library template, and sees it pass', async ({
    page,
    latch,
    model,
    host,
  }) => {
    await page.goto('./')
    await latch.installed()
    await host.close()
    await page.reload()
    await latch.button('New project').click()
    await page.getByRole('radio', { name: 'TypeScript library' }).check()
    await latch.button('Create').click()
    await expect(latch.message).toBeVisible()
    await latch.useModel()
    await latch.chooseMode('Agent')

    const edit = (from, to) => call('edit_file', { path: 'src/allocate.ts', old_text: from, new_text: to })
    await latch.chat(
      'Break it, then mend it.',
      call('read_file', { path: 'src/allocate.ts' }),
      edit('parts[index] += 1', 'parts[index] += 2'),
      call('run_tests'),
      edit('parts[index] += 2', 'parts[index] += 1'),
      call('run_tests'),
      'Mended.',
    )
    const [, , broken, , mended] = model.results()
    expect(broken).toMatch(
      /FAILED test\/allocate.test.ts > loses no cent to rounding\n.*expected \[ 35, 33, 33 \]/,
    )
    expect(broken).toContain('❯ test/allocate.test.ts:5:')
    expect(mended).toMatch(/^\d+ passed\n/)
  })
})
