import AxeBuilder from '@axe-core/playwright'
import { nativeRepository, serveRepository, startProxy } from './support/git'
import { serveGitHub } from './support/github'
import { openTerminal } from './support/terminal'
import { call, test as base, expect } from './support/workbench'

const TOKEN = 'token-for-tests'

const source = (changes = {}) =>
  Array.from({ length: 30 }, (_, n) => `${changes[n + 1] ?? `export const n${n + 1} = ${n + 1}`}\n`).join('')

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  origin: async ({}, use) => {
    const origin = nativeRepository({ 'README.md': '# Project\n' })
    origin.commit('Add the numbers', { 'src/numbers.ts': source() })
    await use(origin)
    origin.remove()
  },

  serve: async ({ origin }, use) => {
    const servers = []
    await use(async (start, options) => servers[servers.push(await start(origin, options)) - 1])
    await Promise.all(servers.map((server) => server.close()))
  },

  git: ({ page, latch }, use) => {
    const panel = page.getByRole('region', { name: 'Dock' })
    return use({
      panel,
      async startClone(url, { connect, proxy, token } = {}) {
        await page.goto('./')
        await latch.button('Clone repository').click()
        await page.getByLabel('Repository URL').fill(url)
        if (connect) await page.getByLabel('Connect', { exact: true }).selectOption({ label: connect })
        if (proxy) await page.getByLabel('Proxy address').fill(proxy)
        if (token) await page.getByLabel('Token').fill(token)
        await latch.button('Clone').click()
      },
      open: () => page.getByRole('tab', { name: 'Changes' }).click(),
      /** The agent makes the edit. */
      async write(files) {
        await latch.chooseMode('Agent')
        const writes = Object.entries(files).flatMap(([path, content]) => [
          call('read_file', { path }),
          call('write_file', { path, content }),
        ])
        await latch.chat('Edit', ...writes, 'Done.')
      },
      async commit(message, button = 'Commit all') {
        await page.getByLabel('Describe the commit').fill(message)
        await latch.button(button).click()
        await expect(page.getByLabel('Describe the commit')).toHaveValue('')
      },
    })
  },
})

async function expectAccessible(page, selector) {
  expect((await new AxeBuilder({ page }).include(selector).analyze()).violations).toEqual([])
}

test('a private repository is cloned, fixed, staged by hunk, committed and pushed', async ({
  page,
  latch,
  model,
  git,
  origin,
  serve,
}) => {
  const server = await serve(serveRepository, { token: TOKEN })
  await git.startClone(server.url)
  await expect(page.getByRole('alert')).toContainText(/^Could not clone project.*asks for a token/)
  await expect(page.getByText(`It is sent to ${server.host} alone`)).toBeVisible()
  await expectAccessible(page, 'dialog')
  await page.getByLabel('Token').fill(TOKEN)
  await latch.button('Clone').click()
  await expect(latch.files).toContainText('README.md')
  await latch.useModel()

  await git.write({
    'src/numbers.ts': source({ 2: 'export const fixed = 2', 15: '// debug', 29: 'export const later = 29' }),
  })
  await git.open()
  await expect(latch.button('Stage hunk')).toHaveCount(3)
  await latch.button('Revert hunk').nth(1).click()
  await expect(latch.button('Stage hunk')).toHaveCount(2)
  await expectAccessible(page, '[aria-label=Dock]')
  await latch.button('Stage hunk').first().click()
  await expect(latch.button('Unstage hunk')).toHaveCount(1)

  model.says('Fix the second number')
  await latch.button('Draft').click()
  await expect(page.getByLabel('Describe the commit')).toHaveValue('Fix the second number')
  await latch.button('Set author').click()
  await page.getByLabel('Author name').fill('Test Author')
  await page.getByLabel('Author email').focus()
  await page.keyboard.press('Escape')
  await latch.button('Commit').click()
  await expect(latch.button('main · 1 ahead · 1 uncommitted')).toBeVisible()
  await latch.button('Push').click()
  await expect(git.panel).toContainText('Pushed main.')

  origin.git('fsck', '--strict')
  expect(origin.git('log', '-1', '--format=%an: %s')).toBe('Test Author: Fix the second number')
  expect(`${origin.git('show', 'main:src/numbers.ts')}\n`).toBe(source({ 2: 'export const fixed = 2' }))
  expect(JSON.stringify(model.requests)).not.toContain(TOKEN)

  await latch.button('History').click()
  await latch.button('Fetch older commits').click()
  await git.panel.getByRole('button', { name: /^First/ }).click()
  await expect(page.getByLabel('Diff of README.md')).toContainText('# Project')
  await expectAccessible(page, '[aria-label=Dock]')
})

test('a pull through a proxy stops at a conflict, which is resolved and pushed', async ({
  page,
  latch,
  git,
  origin,
  serve,
}) => {
  const server = await serve(serveRepository, { token: TOKEN, cors: false })
  await git.startClone(server.url)
  await expect(page.getByRole('alert')).toContainText('name a proxy')
  const proxy = await serve(() => startProxy(server.host))
  await git.startClone(server.url, { connect: 'Through my proxy', proxy: proxy.url, token: TOKEN })
  await expect(latch.files).toContainText('README.md')
  await latch.useModel()

  origin.commit('Theirs', { 'src/numbers.ts': source({ 5: '// theirs', 20: '// theirs too' }) })
  await git.write({ 'src/numbers.ts': source({ 5: '// ours', 20: '// ours too' }) })
  await git.open()
  await git.commit('Ours')
  await latch.button('Push').click()
  await expect(git.panel.getByRole('alert')).toContainText('Pull, then push again')
  await latch.button('Pull').click()
  await expect(latch.button('Keep both')).toHaveCount(2)
  await expect(latch.button('Mark resolved')).toBeDisabled()
  await expectAccessible(page, '[aria-label=Dock]')
  await latch.button('Keep both').first().click()
  await expect(latch.button('Keep both')).toHaveCount(1)
  await latch.button('Keep theirs').click()
  await latch.button('Mark resolved').click()
  await expect(page.getByLabel('Describe the commit')).toHaveValue(
    "Merge remote-tracking branch 'origin/main'",
  )
  await latch.button('Commit').click()
  await expect(git.panel).toContainText('Nothing to commit')
  await latch.button('Push').click()
  await expect(git.panel).toContainText('Pushed main.')
  expect(`${origin.git('show', 'main:src/numbers.ts')}\n`).toBe(
    source({ 5: '// ours\n// theirs', 20: '// theirs too' }),
  )
})

test('a conflict with a deletion says which side deleted the file', async ({ page, latch, bench, git }) => {
  await bench.start({ 'a.txt': 'a\n', 'b.txt': 'b\n' })
  const terminal = await openTerminal(page)
  await terminal.run('git switch -c topic; rm a.txt; echo theirs > b.txt; git commit -am Theirs')
  await terminal.run('git switch main; rm b.txt; echo ours > a.txt; git commit -am Ours; git merge topic')
  await git.open()
  await expect(git.panel).toContainText('They deleted this file, and we changed it')
  await latch.button('Delete the file').click()
  await expect(git.panel).toContainText('We deleted this file, and they changed it')
  await latch.button('Use their file').click()
  await expect(git.panel).not.toContainText('deleted this file')
  expect(await latch.exportedText()).toEqual({ 'b.txt': 'theirs\n' })
})

test("the agent branches and commits, its push asks first, and GitHub's API ends in a pull request", async ({
  page,
  latch,
  model,
  git,
  origin,
  serve,
}) => {
  const server = await serve(serveGitHub, { token: TOKEN })
  await git.startClone(server.url, { connect: "Through GitHub's API", token: TOKEN })
  await expect(latch.files).toContainText('README.md')
  await latch.useModel()
  await latch.chooseMode('Agent')
  model.says(
    call('git_branch', { name: 'fix', create: true }),
    call('write_file', { path: 'NOTES.md', content: 'Notes\n' }),
    call('git_status', {}),
    call('git_diff', {}),
    call('git_commit', { message: 'Add notes' }),
    call('git_log', {}),
    call('git_push', {}),
    'Pushed.',
  )
  await latch.turn(async () => {
    await latch.send('Add notes and push them')
    await expect(page.getByText(`push fix to ${server.url}`)).toBeVisible()
    expect(origin.git('branch', '--list', 'fix')).toBe('')
    await latch.button('Allow').click()
  })
  expect(origin.git('show', 'fix:NOTES.md')).toBe('Notes')
  const sent = JSON.stringify(model.requests.at(-1))
  for (const result of ['?? NOTES.md', '+Notes', 'Latch: Add notes', '/compare/fix?expand=1'])
    expect(sent).toContain(result)

  await git.open()
  await latch.button('Push').click()
  await expect(page.getByRole('link', { name: 'Open a pull request' })).toHaveAttribute(
    'href',
    `${server.url}/compare/fix?expand=1`,
  )
})

test('a file with a huge hunk is shown page by page', async ({ page, bench }) => {
  await bench.start({ 'large.txt': 'an old line\n'.repeat(5000) })
  await (await openTerminal(page)).run('echo new > large.txt')
  await bench.tab('Changes').click()
  await expect(page.getByText('Too large to take by hunk')).toBeVisible()
  await page.getByRole('button', { name: 'Show more (4,801 lines left)' }).click()
  await expect(page.getByRole('group', { name: 'Diff of large.txt' }).getByText('an old line')).toHaveCount(
    600,
  )
})

test('a long branch name fits the status bar of a phone', async ({ page, bench }) => {
  await bench.start({ 'a.txt': 'a\n' })
  await (await openTerminal(page)).run(`git switch -c ${'long-'.repeat(20)}name`)
  await page.setViewportSize({ width: 390, height: 700 })
  const bar = page.getByRole('contentinfo')
  await expect(bar).toContainText('long-name')
  expect(await bar.evaluate(({ scrollWidth }) => scrollWidth)).toBe(390)
})

test("on a phone, the status bar's other labels give way to the branch", async ({ page, latch, bench }) => {
  await page.setViewportSize({ width: 390, height: 700 })
  await bench.start({ 'a.txt': 'a\n' })
  await bench.edit('a.txt')
  await page.keyboard.type('my ')
  const label = latch.button('main · 1 uncommitted').locator('span')
  expect(await label.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0)
  await expect(latch.button('Write to disk')).toBeInViewport({ ratio: 1 })
})

test('?repo= offers to clone without a request, and a cancelled clone leaves nothing', async ({
  page,
  latch,
  serve,
}) => {
  const server = await serve(serveRepository, { onRequest: ({ method }) => method === 'POST' })
  await page.goto(`./?repo=${encodeURIComponent(server.url)}`)
  await expect(page.getByLabel('Repository URL')).toHaveValue(server.url)
  await page.getByLabel('Token').fill(TOKEN)
  await page.getByLabel('Repository URL').fill('https://elsewhere.invalid/a.git')
  await expect(page.getByLabel('Token')).toHaveValue('')
  expect(server.requests).toEqual([])

  await page.getByLabel('Repository URL').fill(server.url)
  await latch.button('Clone').click()
  await expect.poll(() => server.requests.length).toBe(2)
  await expect(page.getByRole('progressbar')).toBeVisible()
  await latch.button('Cancel').click()
  await page.goto('./')
  await expect(latch.button('Clone repository')).toBeVisible()
  await expect(page.getByText('project', { exact: true })).toHaveCount(0)
})

test('branches, stashes and discarding work with no remote, and a draft never shows the model a secret', async ({
  page,
  latch,
  model,
  git,
}) => {
  await latch.start({ 'a.txt': 'one\n', '.env': 'KEY=hunter2\n' })
  await git.write({ 'a.txt': 'two\n' })
  await git.open()
  model.says('Count on')
  await latch.button('Draft').click()
  await expect(page.getByLabel('Describe the commit')).toHaveValue('Count on')
  expect(JSON.stringify(model.requests.at(-1))).toContain('+two')
  expect(JSON.stringify(model.requests)).not.toContain('hunter2')
  await latch.button('Commit all').click()
  await expect(page.getByRole('dialog')).toContainText('.env looks like a secret file')
  await latch.button('Cancel').click()

  await latch.button('Stashes').click()
  await page.getByRole('menuitem', { name: 'Stash uncommitted work' }).click()
  await expect(git.panel).toContainText('Nothing to commit')
  await latch.button('Branch: main').click()
  await page.getByLabel('Find or create a branch').fill('topic')
  await page.keyboard.press('Enter')
  await expect(latch.button('Branch: topic')).toBeVisible()
  await expect(latch.button('Stashes')).toHaveText('1')
  await latch.button('Stashes').click()
  await page.getByRole('menuitem', { name: /^Restore/ }).click()
  await expect(latch.button('added .env')).toBeVisible()
  await latch.button('Discard .env').click()
  await latch.button('Discard').click()
  await expect(latch.button('added .env')).toBeHidden()
  await git.commit('Count on')

  await page.reload()
  await git.open()
  await latch.button('Branch: topic').click()
  await latch.button('Switch to main').click()
  await expect(latch.button('Branch: main')).toBeVisible()
  expect(await latch.exportedText()).toEqual({ 'a.txt': 'one\n' })
  await latch.button('Branch: main').click()
  await latch.button('Merge topic into main').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(await latch.exportedText()).toEqual({ 'a.txt': 'two\n' })
})
