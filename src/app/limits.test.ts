// Limits that the docs state, at the limit and past it. Others are tested beside the code that they guard.
import { expect, onTestFinished, test, vi } from 'vitest'
import { Budget } from '../agent/budget'
import { createLanguage } from '../code/language/language'
import { projectOf } from '../code/project.fixture'
import { createSyntax } from '../code/syntax/syntax'
import { checkFileSize, checkProjectSize } from '../fs/limits'
import { Mirror } from '../protocol/files'
import { appendEntry } from '../runtime/preview/page-link'
import { projectAttachments } from '../turns/attachments'
import { readImage } from '../ui/chat/composer/images'
import { storedProject } from '../workspace/workspace.fixture'
import { agentOn, call } from './agent.fixture'
import { shellOn } from './shell.fixture'

const MB = 2 ** 20
const filesNamed = (count, name, text = '') =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), text]))

test('a file may be 100 MB, and a project 100,000 files and 1 GB', () => {
  checkFileSize('a', 100 * MB)
  checkProjectSize(100_000, 1024 * MB)
  expect(() => checkFileSize('a', 100 * MB + 1)).toThrow('at most 100 MB')
  expect(() => checkProjectSize(100_001, 0)).toThrow('at most 100,000')
  expect(() => checkProjectSize(1, 1024 * MB + 1)).toThrow('at most 1 GB')
})

test('an edit that would make gigabytes is refused before they are made', async () => {
  const files = { a: 'x\n'.repeat(100_000) }
  const agent = await agentOn(files)
  const edit = { path: 'a', old_text: 'x', new_text: 'y'.repeat(50_000), replace_all: true }
  const { texts } = await agent.turn('agent', [call('edit_file', edit)])
  expect(texts).toEqual([expect.stringContaining('is 4.7 GB; a file may be at most 100 MB')])
  expect(await agent.texts()).toEqual(files)
})

test('read_file gives 2,000 lines at a time, and grep 100 matches', async () => {
  const agent = await agentOn({ at: 'x\n'.repeat(2000), over: 'x\n'.repeat(200_000) })
  const { texts } = await agent.turn('ask', [
    call('read_file', { path: 'at' }),
    call('read_file', { path: 'over', limit: 200_000 }),
    call('grep', { pattern: 'x' }),
  ])
  expect(texts[0]).toMatch(/\n2000\tx$/)
  expect(texts[1]).toMatch(/\n2000\tx\n.*Go on with offset 2001/)
  expect(texts[2].match(/:x$/gm)).toHaveLength(100)
})

test('a message carries 20 mentions, 40,000 characters or 200 names of each, and 32,000 of rules', async () => {
  const many = filesNamed(300, (n) => `many/${n}`)
  const { user } = await storedProject({
    ...many,
    'AGENTS.md': 'r'.repeat(32_000),
    'CLAUDE.md': 'r'.repeat(1_032_000),
    at: 'x'.repeat(40_000),
    over: 'x'.repeat(1_040_000),
  })
  const text = ['at', 'over', 'many', ...Object.keys(many)].map((path) => `@${path}`).join(' ')
  const attached = await projectAttachments({ text }, [], await new Mirror().sync(user.files), user.files)
  const textOf = (label) => attached.find((it) => it.label === label).text
  expect(attached.filter(({ kind }) => kind === 'file')).toHaveLength(20)
  expect([textOf('AGENTS.md').length, textOf('at').length]).toEqual([32_000, 40_000])
  for (const label of ['CLAUDE.md', 'over']) expect(textOf(label)).toContain('1,000,000 characters left out')
  expect(textOf('many/')).toContain('[100 more]')
})

test('a message carries 8,000 characters of a selection', async () => {
  const { user } = await storedProject({ a: '' })
  const tree = await new Mirror().sync(user.files)
  async function sent(length) {
    const focus = { path: 'a', selection: { fromLine: 1, toLine: 1, text: 'x'.repeat(length) } }
    return (await projectAttachments({ text: '' }, [], tree, user.files, focus))[0].text
  }
  expect(await sent(8000)).toMatch(/\nx{8000}$/)
  expect(await sent(1_008_000)).toContain('1,000,000 characters left out')
})

test('an image over 50 MB is refused unread', () =>
  expect(readImage({ name: 'scan.png', size: 50_000_001 })).rejects.toThrow('scan.png is larger than 50 MB'))

test('a turn ends at 15,000 events, or after 60 minutes apart from those spent waiting', async () => {
  const busy = new Budget()
  for (let count = 1; count < 15_000; count++) busy.countEvent()
  expect(busy.exhausted()).toBeUndefined()
  busy.countEvent()
  expect(busy.exhausted()).toContain('15,000 events')

  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const pass = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000)
  const slow = new Budget()
  await slow.paused(Promise.resolve().then(() => pass(600)))
  pass(59)
  expect(slow.exhausted()).toBeUndefined()
  pass(1)
  expect(slow.exhausted()).toContain('60 minutes')
})

test('types are not checked for more than 32 MB of source', async () => {
  const { grant } = await projectOf({
    'tsconfig.json': '{}',
    ...filesNamed(33, (n) => `${n}.ts`, ' '.repeat(MB)),
  })
  await expect(createLanguage().diagnostics(grant, '')).rejects.toThrow('at most 32 MB')
})

test('a file is parsed up to 2 MB', async () => {
  const padded = (size) => 'function f() {}'.padEnd(size)
  const { grant } = await projectOf({ 'at.js': padded(2 * MB), 'over.js': padded(2 * MB + 1) })
  expect(await createSyntax().symbols(grant, 'at.js')).toMatchObject([{ name: 'f' }])
  await expect(createSyntax().symbols(grant, 'over.js')).rejects.toThrow('up to 2 MB')
})

test("the preview's console keeps 500 entries, errors before other lines", () => {
  const entries = []
  for (let n = 0; n < 5000; n++) appendEntry(entries, { level: n ? 'log' : 'error', text: `${n}`, count: 1 })
  expect(entries).toHaveLength(500)
  expect([entries[0].text, entries[1].text, entries[499].text]).toEqual(['0', '4501', '4999'])
})

test('eight jobs run at once, and a ninth is refused', async () => {
  const { sh } = await shellOn({})
  const job = 'until [ -f go ]; do sleep 0.05; done &'
  for (let id = 1; id <= 8; id++) expect(await sh(job)).toContain(`[${id}]`)
  expect(await sh(job)).toContain('At most 8 background jobs')
  await sh('touch go')
  await expect.poll(() => sh('jobs'), { timeout: 20_000 }).not.toContain('Running')
})

test.each([
  ['echo {1..10000} | wc -w', /^10000\n$/],
  ['rm a; for n in {1..10001}; do :; done', /at most 10,000 numbers/],
  ['echo {0..1000000..1000} {a..c} | wc -w', /^1004\n$/],
  ['seq 1000000000 | wc -l', /limit exceeded/],
  ['x=a; while :; do x=$x$x; done', /limit exceeded/],
  ['f() { f; }; f', /recursion depth/],
])('in the shell, %s gives %s, and loses nothing', async (command, output) => {
  const { sh, texts } = await shellOn({ a: 'a' })
  expect(await sh(command)).toMatch(output)
  expect(await texts()).toEqual({ a: 'a' })
})
