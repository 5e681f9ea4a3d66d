import { call, expect, test } from './support/latch'
import { startRegistry, useRegistry } from './support/registry'
import { agentRuns } from './support/terminal'

const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'echo x > src/a.js && cat src/a.js' } }),
  'README.md': '# Hello\n',
  'a.txt': 'one\ntwo\n',
  'src/a.js': 'export const a = 1\n',
}

test('in Ask, commands that only read run without asking', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Ask')
  const results = await agentRuns(
    { latch, model },
    'ls *.md 2>&1',
    'cat a.txt 2>/dev/null | wc -l',
    'git log -3',
  )
  expect(results).toEqual(['README.md', '2', expect.stringMatching(/^commit [\da-f]{40}/)])
})

test('a native program is said to be missing, with what to use instead', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const results = await agentRuns(
    { latch, model },
    'python3 -V',
    'tar cf a.tar src 2>&1 | tail',
    'command -v python',
  )
  expect(results).toEqual([
    expect.stringMatching(/^bash: python3: command not found\..*Use node instead\.\n\[Exit code 127]$/),
    expect.stringMatching(/^bash: tar: command not found\..*Use node instead\.$/),
    '[Exit code 1]',
  ])
})

test('in Assess, a test script writes to a copy that lasts for the turn', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Assess')
  expect(await agentRuns({ latch, model }, 'npm test -s', 'cat src/a.js')).toEqual(['x', 'x'])
  expect(await latch.exportedText()).toEqual(FILES)
})

test('in Prepare, a command can add files but not change source', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.send('/yolo')
  await latch.chooseMode('Prepare')
  const [, changing] = await agentRuns({ latch, model }, 'echo new > b.js', 'npm test')
  expect(changing).toMatch(/existing source.*Exit code 1/s)
  expect(await latch.exportedText()).toEqual({ ...FILES, 'b.js': 'new\n' })
})

test('in Build, a command asks first, and its writes are in the receipt and undone with it', async ({
  latch,
  model,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Build')
  const command = 'sed -i s/1/2/ src/a.js && rm a.txt'
  model.says(call('shell', { command: 'cat a.txt' }), call('shell', { command }), 'Done.')
  await latch.turn(async () => {
    await latch.send('Change it.')
    await expect(latch.button('Allow')).toBeVisible()
    expect(model.results()).toEqual(['one\ntwo'])
    await latch.button('Allow').click()
  })
  await expect(latch.conversation).toContainText('2 files changed')
  await latch.button('Undo turn').click()
  await expect.poll(() => latch.exportedText()).toEqual(FILES)
})

test('a hard reset asks even in Agent, and one hidden from the parse is refused', async ({
  latch,
  model,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const [hidden] = await agentRuns({ latch, model }, `echo more >> a.txt; sh -c 'git reset --hard'`)
  expect(hidden).toContain('Exit code')
  expect((await latch.exportedText())['a.txt']).toContain('more')

  model.says(call('shell', { command: 'git reset --hard' }), 'Done.')
  await latch.turn(async () => {
    await latch.send('Reset.')
    await latch.button('Allow').click()
  })
  expect(await latch.exportedText()).toEqual(FILES)
})

test('long output is clipped at both ends, and a slow command times out', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const slow = { command: 'echo begun; while true; do :; done', timeout: 2 }
  await latch.chat('Go.', call('shell', { command: 'seq 50000' }), call('shell', slow), 'Done.')
  const [long, timedOut] = model.results()
  expect(long).toMatch(/^1\n2\n.*characters left out.*49999\n50000$/s)
  expect(long.length).toBeLessThan(13_000)
  expect(timedOut).toContain('[Timed out')
})

test('output streams into the card, and Stop ends a command that spins', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  model.says(call('shell', { command: 'echo $((6 * 7))nd; while true; do :; done' }))
  await latch.turn(async () => {
    await latch.send('Spin.')
    await expect(latch.conversation).toContainText('42nd')
    await latch.button('Stop').click()
  })
  expect(await agentRuns({ latch, model }, 'echo again')).toEqual(['again'])
})

const TICKER = 'while true; do echo tick | tee -a ticks.txt; sleep 0.05; done &'
const TICKED = call('shell', { command: 'until [ -s ticks.txt ]; do sleep 0.05; done' })

test('a background job can be started, read and stopped', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const read = call('read_output', { job: 1 })
  await latch.chat(
    'Go.',
    call('shell', { command: TICKER }),
    TICKED,
    read,
    call('shell', { command: 'kill %1' }),
    read,
    'Done.',
  )
  const [started, , running, , ended] = model.results()
  expect(started).toMatch(/^\[1\] while/)
  expect(running).toMatch(/^tick\n.*\[Still running\]$/s)
  expect(ended).toContain('[Ended with exit code 130]')
})

test('a switch to Ask stops the jobs of the turn', async ({ latch, model }) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  const afterSwitch = async () => {
    await latch.chooseMode('Ask')
    return call('read_output', { job: 1 })
  }
  await latch.chat('Go.', call('shell', { command: TICKER }), TICKED, afterSwitch, 'Done.')
  expect(model.results().at(-1)).toContain('[Ended with exit code 130]')
})

test('install_package adds a package whose command a script can then run', async ({ page, latch, model }) => {
  const registry = await startRegistry()
  try {
    const cli = `#!/usr/bin/env node\nconsole.log('hello', process.argv[2])`
    await registry.publish({ name: 'greeter', version: '1.2.0', bin: { greet: 'cli.js' } }, { 'cli.js': cli })
    await latch.start({ ...FILES, 'package.json': JSON.stringify({ scripts: { hi: 'greet script' } }) })
    await useRegistry(page, registry.url)
    await latch.chooseMode('Agent')
    const use = call('shell', { command: 'npm run -s hi && npx greet npx' })
    const install = call('install_package', { packages: ['greeter@>=1 <2'], dev: true })
    model.says(call('shell', { command: 'cd src' }), install, use, 'Done.')
    await latch.turn(async () => {
      await latch.send('Add it.')
      await expect(latch.conversation).toContainText(`get packages from ${new URL(registry.url).host}`)
      expect(registry.requests).toEqual([])
      await latch.button('Allow').click()
    })
    expect(model.results().at(-1)).toBe('hello script\nhello npx\n[The shell is now in /project/src]')
    expect(JSON.parse((await latch.exportedText())['package.json']).devDependencies).toHaveProperty('greeter')
  } finally {
    await registry.close()
  }
})

test("the shell's tools fit their share of a request", async ({ latch, model }) => {
  await latch.start(FILES)
  const sizeOf = (names) =>
    JSON.stringify(model.requests.at(-1).tools.filter((tool) => names.includes(tool.function.name))).length
  await latch.chooseMode('Build')
  await latch.chat('Hello.', 'Hello.')
  expect(sizeOf(['shell', 'read_output'])).toBeLessThan(750)
  expect(sizeOf(['shell', 'read_output', 'run_tests', 'install_package'])).toBeLessThan(1500)
})
