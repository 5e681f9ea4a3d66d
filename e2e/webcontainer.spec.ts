import { existsSync, readFileSync } from 'node:fs'
import { call, expect, test as base } from './support/latch'
import { previewIn, templateFiles } from './support/preview'
import { agentRuns, agreeToWebContainer, openTerminal } from './support/terminal'
import { standInFixtures } from './support/webcontainer'
import { zipOf } from './support/zip'

const test = base.extend(standInFixtures)

const FILES = {
  'package.json': '{}',
  'a.txt': 'one',
  'src/b.txt': 'two',
  '.env': 'KEY=secret',
  'server.js': `const fs = require('fs')
const server = require('http').createServer((_, response) => {
  response.setHeader('Cross-Origin-Embedder-Policy', 'credentialless')
  response.setHeader('Cross-Origin-Resource-Policy', 'cross-origin')
  response.setHeader('Content-Type', 'text/html')
  fs.writeFileSync('visited.txt', 'yes')
  response.end('<h1>Serving ' + fs.readFileSync('a.txt') + '</h1>')
})
server.listen(0, '127.0.0.1', () => console.log('Listening on ' + server.address().port))
`,
}

const node = (code) => `node -e "const fs = require('fs'); ${code}"`
const status = (page, name) => page.getByRole('contentinfo').getByRole('button', { name })

async function openEngineSettings({ page, latch }) {
  await latch.button('Settings').click()
  await page.getByRole('button', { name: 'Node engine' }).click()
}

test("the agent's first use asks, and no file goes in before that", async ({
  page,
  latch,
  model,
  webContainerHost,
}) => {
  await latch.start(FILES)
  await latch.send('/yolo')
  await latch.chooseMode('Agent')
  await agentRuns({ latch, model }, 'ls > list.txt')
  expect(webContainerHost.urls).toEqual([])

  model.says(
    call('shell', { command: 'node -p 1' }),
    call('shell', { command: `sh -c 'node -p 2'` }),
    'Done.',
  )
  await latch.turn(async () => {
    await latch.send('Run it.')
    await latch.button('Deny').click()
  })
  // The parse does not show the second command's Node, so the embedded engine ran it.
  expect(model.results().slice(-2)).toEqual([expect.stringContaining('denied'), '2'])
  expect(webContainerHost.calls.map(([method]) => method)).toEqual(['build', 'runtimeInfo'])

  await agreeToWebContainer({ latch, model })
  expect(await agentRuns({ latch, model }, 'node -p process.version')).toEqual([process.version])
  await expect(status(page, /^WebContainer/)).toBeVisible()
})

test('the mirror runs both ways without echoes, and leaves out node_modules and .git', async ({
  page,
  latch,
  webContainerHost: standIn,
}) => {
  await latch.start(FILES)
  const terminal = await openTerminal(page)
  await terminal.run(
    node(
      `for (const d of ['node_modules', '.git', 'out']) { fs.mkdirSync(d); fs.writeFileSync(d + '/x', 'x') }`,
    ),
  )
  await terminal.run(node(`fs.rmSync('src', { recursive: true }); fs.writeFileSync('src', 'a file now')`))
  await terminal.run('echo edited > a.txt; mkdir docs; mv server.js docs; ln -s a.txt link')
  await expect.poll(() => existsSync(standIn.at('link'))).toBe(true)
  expect(readFileSync(standIn.at('link'), 'utf8')).toBe('edited\n')
  expect(existsSync(standIn.at('server.js'))).toBe(false)

  await terminal.run('node -e 0')
  const { 'package.json': _, ...files } = await latch.exportedText()
  expect(Object.keys(files).sort()).toEqual(['.env', 'a.txt', 'docs/server.js', 'link', 'out/x', 'src'])
  const written = standIn.calls.filter(
    ([method, path]) => method === 'writeFile' && !path.startsWith('.latch-'),
  )
  expect(written.map(([, path]) => path).sort()).toEqual(
    [...Object.keys(FILES), 'a.txt', 'docs/server.js'].sort(),
  )
})

test('a dev server shows in the Preview tab in place of the embedded page, until Ctrl+C ends it', async ({
  page,
  latch,
  model,
  webContainerHost,
}) => {
  await latch.start({ ...FILES, 'index.html': '<h1>Embedded</h1>' })
  const preview = previewIn(page)
  await preview.open()
  await expect(preview.site.getByRole('heading')).toHaveText('Embedded')
  const terminal = await openTerminal(page)
  await terminal.start('node server.js')
  const frame = page.locator('iframe[src^="http://127.0.0.1"]:visible')
  await expect(frame.contentFrame().getByRole('heading')).toHaveText('Serving one')
  await expect(latch.files).toContainText('visited.txt')
  await expect(preview.frames).toHaveCount(0)
  await latch.chooseMode('Ask')
  await latch.chat('Any errors?', call('preview_console'), 'Unknown.')
  expect(model.results()).toEqual([expect.stringContaining('shows a WebContainer server')])

  await page.getByRole('tab', { name: 'Terminal' }).click()
  await terminal.view.click()
  await page.keyboard.press('Control+c')
  await expect.poll(webContainerHost.running).toBe(0)
  await preview.open()
  await expect(preview.site.getByRole('heading')).toHaveText('Embedded')
})

test('a program in the terminal can read the keyboard', async ({ page, latch }) => {
  await latch.start(FILES)
  const terminal = await openTerminal(page)
  await terminal.start(
    node(`console.log('Name' + '?'); process.stdin.on('data', (d) => d.includes(10) && process.exit(9))`),
  )
  await terminal.shows(/^Name\?$/m)
  await page.keyboard.type('me\n')
  await terminal.shows(/\n~ \$$/)
  expect(await terminal.run('echo $?')).toBe('9')
})

test("the turn's grant judges what a program writes, and its jobs end with it", async ({
  latch,
  model,
  webContainerHost: standIn,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  await agreeToWebContainer({ latch, model })
  const [result] = await agentRuns(
    { latch, model },
    node(`fs.writeFileSync('.env', 'changed'); fs.writeFileSync('a.txt', 'changed')`),
    `${node(`fs.writeFileSync('up', ''); setInterval(() => {}, 1000)`)} & until [ -f up ]; do sleep 0.05; done; rm up`,
  )
  expect(result).toMatch(/\.env is a secret file.*Exit code 1/s)
  await expect(latch.conversation).toContainText('1 file changed')
  expect(await latch.exportedText()).toEqual({ ...FILES, 'a.txt': 'changed' })
  expect(readFileSync(standIn.at('.env'), 'utf8')).toBe(FILES['.env'])
  await expect.poll(standIn.running).toBe(0)
})

test("Prepare never uses the user's container", async ({ page, latch, model, webContainerHost }) => {
  await latch.start(FILES)
  await (await openTerminal(page)).run('node -e 0')
  await latch.send('/yolo')
  await latch.chooseMode('Prepare')
  const [result] = await agentRuns(
    { latch, model },
    node(`console.log(fs.existsSync('.env')); fs.writeFileSync('a.txt', 'x')`),
  )
  expect(result).toMatch(/^false/)
  expect(webContainerHost.calls.filter(([method]) => method === 'spawn')).toHaveLength(1)
  expect(await latch.exportedText()).toEqual(FILES)
})

test('Assess has an idle container to itself, and nothing of its run is left', async ({
  page,
  latch,
  model,
  webContainerHost: standIn,
}) => {
  const files = {
    ...FILES,
    'leave.js': `const writeOnAndOn = "setInterval(() => fs.writeFileSync('late.txt', '' + Date.now()), 20); setTimeout(process.exit, 60_000)"
require('child_process').spawn('node', ['-e', writeOnAndOn], { stdio: 'ignore' }).unref()`,
  }
  await latch.start(files)
  const terminal = await openTerminal(page)
  await terminal.run(node(`fs.mkdirSync('node_modules'); fs.writeFileSync('node_modules/x', 'installed')`))
  await latch.chooseMode('Assess')
  let finish
  const lastReply = new Promise((done) => (finish = done))
  model.says(
    ...[
      node(`console.log(process.version, fs.existsSync('.env'), fs.readFileSync('node_modules/x', 'utf8'))`),
      `${node(`fs.writeFileSync('a.txt', 'assessed'); fs.rmSync('src', { recursive: true })`)}; cat a.txt`,
      'node leave.js; until [ -f late.txt ]; do sleep 0.05; done',
    ].map((command) => call('shell', { command })),
    () => lastReply,
  )
  await latch.turn(async () => {
    await latch.send('Assess it.')
    await latch.button('Allow').click()
    await expect
      .poll(() => model.results())
      .toEqual([`${process.version} false installed`, 'assessed', '[No output]'])
    expect(await terminal.run('node -p 1')).toContain('Assess has WebContainer to itself')
    await terminal.run('echo mine > mine.txt')
    finish('Done.')
  })
  await expect.poll(standIn.running).toBe(0)

  const after = await terminal.run(
    node(`console.log(fs.readdirSync('.').join(), fs.readFileSync('a.txt', 'utf8'))`),
  )
  expect(after).toMatch(
    /without node_modules.*\n\.env,a\.txt,leave\.js,mine\.txt,package\.json,server\.js,src one$/s,
  )
  expect(await latch.exportedText()).toEqual({ ...files, 'mine.txt': 'mine\n' })
})

test('Assess leaves a container that is in use alone, and says so', async ({
  page,
  latch,
  model,
  webContainerHost: standIn,
}) => {
  await latch.start(FILES)
  await (await openTerminal(page)).start(node('setInterval(() => {}, 1000)'))
  await expect.poll(standIn.running).toBe(1)
  await latch.chooseMode('Assess')
  const results = await agentRuns({ latch, model }, 'node -p origin', node(`fs.writeFileSync('a.txt', 'x')`))
  expect(results).toEqual([
    expect.stringMatching(/^Something else is running.*embedded engine.*\nnull$/),
    '[No output]',
  ])
  expect(standIn.running()).toBe(1)
  expect(await latch.exportedText()).toEqual(FILES)
})

test("a build on a branch runs in the embedded engine, on the branch's files", async ({
  latch,
  model,
  webContainerHost: standIn,
}) => {
  await latch.start(FILES)
  await latch.chooseMode('Agent')
  await agreeToWebContainer({ latch, model })
  await latch.send('/yolo')
  await latch.chooseMode('Plan')
  const steps = [{ title: 'Write it', detail: 'With Node.', files: ['a.txt'] }]
  await latch.chat('Plan it.', call('propose_plan', { title: 'Change', summary: 'One file.', steps }))

  const command = `${node(`console.log(origin); fs.writeFileSync('a.txt', 'branch')`)}; cat a.txt`
  model.says(call('shell', { command }), 'Built.')
  await latch.button('Build on a branch').click()
  await expect(latch.conversation).toContainText('1 file changed')
  // Only the sandbox has an opaque origin.
  expect(model.results().at(-1)).toBe('null\nbranch')
  expect(standIn.calls.filter(([method]) => method === 'spawn')).toHaveLength(1)
  expect(readFileSync(standIn.at('a.txt'), 'utf8')).toBe('one')
})

test("run_tests reads real vitest's report", async ({ latch, model }) => {
  const failing = `import { expect, test } from 'vitest'\ntest('is wrong', () => expect(1).toBe(2))\n`
  await latch.start({ ...templateFiles('library'), 'test/wrong.test.ts': failing })
  await latch.chooseMode('Agent')
  await agreeToWebContainer({ latch, model })
  await latch.chat(
    'Test it.',
    call('run_tests'),
    call('run_tests', { path: 'test/allocate.test.ts' }),
    'Done.',
  )
  const [all, one] = model.results().slice(-2)
  expect(all).toMatch(/^1 failed, \d+ passed\nFAILED test\/wrong\.test\.ts > is wrong\n.*expected 1 to be 2/)
  expect(one).toMatch(/^3 passed\n/)
})

test('the key goes to the host, and the user can choose the embedded engine', async ({
  page,
  latch,
  webContainerHost,
}) => {
  await latch.start(FILES)
  await openEngineSettings({ page, latch })
  await page.getByLabel('WebContainer key').fill('wc_key')
  await latch.button('Start WebContainer').click()
  await expect(page.getByRole('dialog')).toContainText('real Node, open network')
  expect(webContainerHost.urls).toContainEqual(expect.stringMatching(/^\/headless\?.*client_id=wc_key/))

  await page.getByLabel('Run code in').selectOption('embedded')
  await page.keyboard.press('Escape')
  await expect(status(page, 'Embedded engine · your choice')).toBeVisible()
  expect(await (await openTerminal(page)).run('node -p 1+1')).toBe('2')
  expect(webContainerHost.calls.map(([method]) => method)).not.toContain('spawn')
})

test('another project gets a container of its own', async ({ page, latch, webContainerHost }) => {
  await latch.start(FILES)
  await (await openTerminal(page)).run('node -e 0')
  await page.goBack()
  await latch.importZip(zipOf({ 'other.txt': '' }))
  const listing = node(`console.log(fs.readdirSync('.').join())`)
  expect(await (await openTerminal(page)).run(listing)).toMatch(/(^|\n)other\.txt$/)
  expect(webContainerHost.calls.filter(([method]) => method === 'build')).toHaveLength(2)
})

for (const { how, why, fixture } of [
  { how: 'hangs', why: /did not start within \d+ seconds/, fixture: test.extend({ boot: 'hangs' }) },
  { how: 'fails', why: /failed to start: out of memory/, fixture: test.extend({ boot: 'fails' }) },
  { how: 'cannot reach its host', why: /cannot be reached/, fixture: base },
]) {
  fixture(
    `a boot that ${how} falls back without a question, and the status bar says why`,
    async ({ page, latch, model }) => {
      await latch.start(FILES)
      await latch.chooseMode('Agent')
      expect(await agentRuns({ latch, model }, 'node -p 1+1')).toEqual(['2'])
      await expect(status(page, /^Embedded engine/)).toHaveText(why)
    },
  )
}
