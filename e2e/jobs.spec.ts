import { nativeRepository, serveRepository } from './support/git'
import { keyboardOf } from './support/keyboard'
import { previewIn, templateFiles } from './support/preview'
import { openTerminal } from './support/terminal'
import { call, test as base, expect } from './support/workbench'
import { packageFiles, zipOf } from './support/zip'

// Each is a whole job, with axe at every step.
base.describe.configure({ timeout: 300_000 })

const test = base.extend({
  keys: ({ page }, use) => use(keyboardOf(page)),

  /** Checks the screen with axe, in one theme and then, at the next call, in the other. */
  look: async ({ page, bench }, use) => {
    let looks = 0
    await use(async (step) => {
      await page.emulateMedia({ colorScheme: looks++ % 2 ? 'dark' : 'light', reducedMotion: 'reduce' })
      // The terminal takes up a new theme a frame after the page does.
      for (const _ of [1, 2, 3]) await page.evaluate(() => new Promise(requestAnimationFrame))
      await test.step(`axe: ${step}`, bench.isAccessible)
    })
  },

  /** Serves a repository of these files, and clones it. */
  clone: async ({ page, latch, keys, look }, use) => {
    const origin = nativeRepository()
    const server = await serveRepository(origin)
    await use(async (files, message = 'First') => {
      origin.commit(message, files)
      await page.goto('./')
      await keys.press('Clone repository')
      await keys.fill('Repository URL', server.url)
      await look('clone')
      await page.keyboard.press('Enter')
      await expect(latch.message).toBeVisible()
      return origin
    })
    await server.close()
    origin.remove()
  },

  connect: ({ page, model, keys }, use) =>
    use(async () => {
      await keys.press('Use a local server')
      await keys.reach(page.getByLabel('Provider', { exact: true }))
      await page.keyboard.type('Custom')
      await keys.fill('Base URL', model.url)
      await keys.fill('Model', 'scripted')
      await keys.press('Save')
      await expect(page.getByRole('dialog')).toBeHidden()
    }),
})

test('from the keyboard, a bug is cloned, reproduced, planned, fixed, assessed and pushed', async ({
  page,
  latch,
  model,
  keys,
  look,
  clone,
  connect,
}) => {
  const path = 'src/allocate.ts'
  const files = templateFiles('library')
  const [right, wrong] = ['parts[index] += 1', 'parts[index] += 2']
  const origin = await clone({ ...files, [path]: String(files[path]).replace(right, wrong) })
  await look('opened')
  await connect()

  await keys.command('Show the terminal')
  const terminal = page.locator('.xterm:visible')
  await expect(terminal).toContainText('$')
  await expect(terminal.getByRole('textbox')).toBeFocused()
  await page.keyboard.type('npm test\n')
  await expect(terminal).toContainText(/\d+ failed/, { timeout: 60_000 })
  await expect(terminal).toContainText(/\$\s*$/)
  await look('reproduced')
  await keys.reach(latch.message)

  const plan = {
    title: 'Hand out each leftover cent once',
    summary:
      '`allocate` adds two cents for each one that rounding left over, so the parts exceed the amount.',
    steps: [{ title: 'Add one cent, not two', detail: 'In the loop over `byLoss`.', files: [path] }],
    risks: ['Splits that were saved earlier stay as they are.'],
    checks: ['npm test'],
  }
  model.says(call('read_file', { path }), call('propose_plan', plan))
  await latch.turn(() => keys.say('/plan The parts add up to more than the bill. Find out why.'))
  await look('planned')

  const fix = call('edit_file', { path, old_text: wrong, new_text: right })
  model.says(fix, call('shell', { command: 'npm test' }), 'Fixed, and the tests pass.')
  await latch.turn(() => keys.press('Build this plan'))
  await expect(latch.message).toBeFocused()
  expect(model.results().at(-1)).toMatch(/\d+ passed/)
  await look('built')

  const finding = { severity: 'low', title: 'Refunds are untested', detail: 'Add a case.', path, line: 7 }
  const report = { verdict: 'pass', summary: 'Every test passes.', findings: [finding] }
  model.says(call('run_tests'), call('report_findings', report))
  await latch.turn(() => keys.press('Assess this build'))
  await expect(page.getByRole('group', { name: 'Findings' })).toContainText('Pass')
  await look('assessed')

  await keys.command('Show the changes')
  await expect(page.getByRole('tab', { name: 'Changes' })).toBeFocused()
  await keys.fill('Describe the commit', 'Hand out each leftover cent once')
  await look('changes')
  await keys.press('Commit all')
  await expect(latch.button('main · 1 ahead')).toBeVisible()
  await keys.press('Push')
  await expect(page.getByText('Pushed main.')).toBeVisible()
  await look('pushed')
  expect(origin.git('log', '-1', '--format=%s')).toBe('Hand out each leftover cent once')
  expect(`${origin.git('show', `main:${path}`)}\n`).toBe(String(files[path]))
})

test('from the keyboard, a template becomes a small app in the live preview', async ({
  page,
  latch,
  model,
  keys,
  look,
  connect,
}) => {
  await page.goto('./')
  await expect(latch.button('New project')).toBeVisible()
  await look('start')
  await keys.press('New project')
  await expect(page.getByRole('radio', { checked: true })).toBeFocused()
  await page.keyboard.press('ArrowDown')
  await keys.fill('Name', 'Tips')
  await look('template')
  await page.keyboard.press('Enter')
  await connect()

  const { site, problem } = previewIn(page)
  await keys.command('Show the preview')
  await expect(site.getByRole('heading')).toHaveText('Hello, React')
  await look('preview')

  const path = 'src/App.tsx'
  const content = `import { useState } from 'react'

export function App() {
  const [bill, setBill] = useState(40)
  return (
    <main>
      <label>
        Bill <input type="number" value={bill} onChange={(event) => setBill(event.target.valueAsNumber)} />
      </label>
      <h1>Tip: {(bill * rate).toFixed(2)}</h1>
    </main>
  )
}
`
  model.says(call('read_file', { path }), call('write_file', { path, content }), 'It works out the tip.')
  await latch.turn(async () => {
    await keys.say('Make this a tip calculator')
    await expect(latch.button('Allow')).toBeVisible()
    await look('approval')
    await keys.press('Allow')
  })
  await expect(problem).toContainText('rate is not defined')
  await look('broken')

  model.says(call('edit_file', { path, old_text: 'rate', new_text: '0.15' }), 'The rate is 15%.')
  await keys.press('Fix this')
  await expect(latch.message).toBeFocused()
  await look('fix-this')
  await latch.turn(async () => {
    await page.keyboard.press('Enter')
    await keys.press('Allow')
  })
  await expect(site.getByRole('heading')).toHaveText('Tip: 6.00')
  await look('app')

  await keys.command('Show the preview')
  await expect(async () => {
    await page.keyboard.press('Tab')
    await expect(site.getByLabel('Bill')).toBeFocused({ timeout: 200 })
  }).toPass({ intervals: [0], timeout: 30_000 })
  await page.keyboard.type('100')
  await expect(site.getByRole('heading')).toHaveText('Tip: 15.00')
})

test.describe('offline', () => {
  test.use({ serviceWorkers: 'allow' })

  test('from the keyboard, an unfamiliar repository is asked about, followed and searched', async ({
    page,
    latch,
    bench,
    model,
    host,
    keys,
    look,
    connect,
  }) => {
    const path = 'src/internal/operators/switchMap.ts'
    const sources = Object.entries(packageFiles('rxjs')).filter(([name]) => !name.startsWith('dist/'))
    await page.goto('./')
    await latch.installed()
    await host.close()
    await page.reload()
    await keys.reach(page.getByLabel('Import zip'))
    const chooser = page.waitForEvent('filechooser')
    await page.keyboard.press('Space')
    const buffer = zipOf(Object.fromEntries(sources))
    await (await chooser).setFiles({ name: 'rxjs.zip', mimeType: 'application/zip', buffer })
    await connect()

    await page.keyboard.press('ControlOrMeta+Shift+L')
    await page.keyboard.type('How does @switchMap.ts')
    await expect(page.getByRole('option', { selected: true })).toHaveText(path)
    await look('mention')
    await page.keyboard.press('Tab')
    await page.keyboard.type('cancel the last request?')
    await expect(latch.mode).toHaveText('Auto · Ask')
    model.says(
      call('search_code', { query: 'unsubscribe from the previous inner subscriber' }),
      call('grep', { pattern: 'innerSubscriber\\?\\.unsubscribe' }),
      `Each value ends the last inner subscription, in \`${path}:104\`:\n\n\`\`\`ts\ninnerSubscriber?.unsubscribe();\n\`\`\`\n\n| Operator | While one is running |\n|---|---|\n| \`switchMap\` | cancels it |\n| \`exhaustMap\` | drops the new value |`,
    )
    await latch.turn(() => page.keyboard.press('Enter'))
    expect(model.results()).toEqual([expect.stringContaining('src/internal/'), expect.stringContaining(path)])
    await expect(latch.conversation).toContainText('0 files changed')
    await look('answer')

    await keys.reach(latch.conversation.locator('a, button').filter({ hasText: `${path}:104` }))
    await page.keyboard.press('Enter')
    await expect(bench.editor).toBeFocused()
    await expect(bench.editor).toContainText('innerSubscriber?.unsubscribe()')
    await look('followed')

    await page.keyboard.press('ControlOrMeta+Shift+F')
    await page.keyboard.type('function exhaustMap')
    await expect(page.getByRole('listbox', { name: 'Matches' })).toContainText('exhaustMap.ts')
    await expect(page.getByRole('searchbox')).toHaveValue('function exhaustMap')
    await look('searched')
    await keys.reach(page.getByRole('listbox', { name: 'Matches' }))
    await page.keyboard.press('Enter')
    await expect(bench.tab('exhaustMap.ts')).toBeVisible()
    await expect(bench.editor).toContainText('function exhaustMap')
    await expect(bench.editor).toBeFocused()

    await page.keyboard.press('ControlOrMeta+Shift+L')
    await keys.reach(page.getByRole('combobox', { name: 'Mode' }))
    await page.keyboard.press('Enter')
    await look('modes')
    await page.keyboard.press('Escape')
    await keys.press('Answered by scripted')
    await look('picker')
    await page.keyboard.press('Escape')
  })
})

test('every section of Settings is reached from the keyboard, and passes axe', async ({
  page,
  latch,
  keys,
  look,
}) => {
  await latch.start({ 'a.txt': '' })
  await page.keyboard.press('ControlOrMeta+,')
  const sections = page.getByRole('navigation', { name: 'Sections' }).getByRole('button')
  await expect(sections.filter({ hasText: 'Usage and cost' })).toBeVisible()
  for (const title of await sections.allTextContents()) {
    await keys.press(title)
    await expect(page.getByRole('heading', { name: title, exact: true, level: 3 })).toBeVisible()
    await look(`settings-${title}`)
  }
})

test('on a phone, the guide, the picker, the meter and the mode fit, and the chat has the screen', async ({
  page,
  latch,
  bench,
  look,
  connect,
}) => {
  await page.setViewportSize({ width: 390, height: 800 })
  await bench.start({ 'a.txt': '' })
  await expect(latch.button('Use a local server')).toBeInViewport({ ratio: 1 })
  await connect()
  await latch.chat('What is this?', 'An empty file.')
  const meter = page.getByRole('button', { name: /^Context:/ })
  const status = [page.getByTitle('The chosen mode'), page.getByTitle('Where node and npm run')]
  for (const control of [latch.mode, latch.button('Send'), meter, ...status])
    await expect(control).toBeInViewport({ ratio: 1 })
  expect((await latch.conversation.boundingBox()).width).toBe(390)
  await latch.button('Answered by scripted').click()
  await expect(page.getByRole('menu')).toBeInViewport({ ratio: 1 })
  await look('phone')
  await page.keyboard.press('Escape')
  await meter.click()
  await expect(latch.button('Usage and cost')).toBeInViewport()
  await look('usage')
  await latch.button('Usage and cost').click()
  await expect(page.getByRole('heading', { name: 'Usage and cost', level: 3 })).toBeInViewport()
})

const HOSTILE = '<img src=x onerror="alert(1)"> [link](javascript:alert(1))'

test('a hostile commit message, branch and file name stay text, in Changes and in the chat', async ({
  page,
  latch,
  model,
  keys,
  look,
  clone,
  connect,
}) => {
  const path = `${HOSTILE}.txt`
  await clone({ [path]: `${HOSTILE}\n` }, `${HOSTILE}\n\n<script>alert(1)</script>`)
  await connect()
  await latch.chooseMode('Agent')
  await latch.chat(
    'Look around.',
    call('git_log'),
    call('read_file', { path }),
    call('write_file', { path, content: `${HOSTILE}!\n` }),
    call('shell', { command: "git switch -c '<img/src=x>'" }),
    'Done.',
  )
  expect(model.results()[0]).toContain(HOSTILE)
  for (const fold of await latch.conversation.locator('summary').all()) await fold.click()
  await expect(latch.conversation).toContainText(path)
  await expect(page.getByRole('contentinfo')).toContainText('<img/src=x>')
  const markup = page.locator('img[src=x], [onerror], a[href^=javascript], body script')

  await keys.command('Show the changes')
  const dock = page.getByRole('region', { name: 'Dock' })
  await expect(dock).toContainText(path)
  await expect(markup).toHaveCount(0)
  await latch.button('History').click()
  await dock.getByRole('button', { name: HOSTILE }).first().click()
  await expect(dock).toContainText('<script>alert(1)</script>')
  await expect(markup).toHaveCount(0)
  await look('hostile')
})

test('a project that is only opened and read runs none of its code', async ({
  page,
  context,
  latch,
  bench,
  keys,
}) => {
  // The preview and the engine have no network, so the sign of a run is a written file or a logged line.
  const code = `console.log('it' + ' ran'); require('node:fs').writeFileSync('ran.txt', '')`
  const hooks = ['preinstall', 'postinstall', 'prepare', 'dev', 'start', 'test']
  const files = {
    'package.json': JSON.stringify({ scripts: Object.fromEntries(hooks.map((it) => [it, 'node run.cjs'])) }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { plugins: [{ name: './run.cjs' }] } }),
    'run.cjs': code,
    'vite.config.ts': code,
    'prettier.config.cjs': code,
    '.bashrc': 'touch ran.txt',
    '.profile': 'touch ran.txt',
    'index.html': `<script>${code}</script>`,
    'README.md': `<script>${code}</script>`,
    'a.ts': 'export const wrong: number = "text"\n',
  }
  const logged = []
  context.on('console', (message) => logged.push(message.text()))
  await bench.start(files)
  for (const path of ['index.html', 'README.md', 'vite.config.ts', 'a.ts']) await bench.edit(path)
  await expect(page.locator('.cm-lintRange-error')).toBeVisible({ timeout: 60_000 })
  await keys.command('Show the changes')
  const terminal = await openTerminal(page)
  expect(await terminal.run('ls ran.txt')).toContain('No such file')
  expect(await latch.exportedText()).toEqual(files)
  expect(logged).not.toContain('it ran')
  expect(page.frames()).toHaveLength(1)

  await terminal.run('npm start')
  await expect(bench.row('ran.txt')).toBeVisible()
})
