import { expect, test } from 'vitest'
import { put } from '../workspace/workspace.fixture'
import { agentOn, call, calls } from './agent.fixture'

/** What the model is told after one call. */
async function result(files, name, args) {
  const { texts } = await (await agentOn(files)).turn('agent', [call(name, args)])
  return texts[0]
}

test('read_file numbers lines, hides line ends and a BOM, and says how to go on', async () =>
  expect(
    await result({ a: '\uFEFFone\r\ntwo\r\nthree\r\n' }, 'read_file', { path: 'a', limit: 2, offset: null }),
  ).toBe('1\tone\n2\ttwo\n[Lines 1-2 of 3. Go on with offset 3.]'))

test('read_file finds a name whose accent is stored as two characters', async () =>
  expect(await result({ 'cafe\u0301.md': 'x' }, 'read_file', { path: 'café.md' })).toBe('1\tx'))

test("read_file shows a notebook's cells and outputs", async () => {
  const cells = [{ cell_type: 'code', source: ['print(', '1)'], outputs: [{ text: ['1\n'] }] }]
  expect(await result({ 'a.ipynb': JSON.stringify({ cells }) }, 'read_file', { path: 'a.ipynb' })).toMatch(
    /cell 1 \(code\)\n3\tprint\(1\)\n4\t--- output\n5\t1/,
  )
})

test.each([
  ['read_file', { path: '../x' }, 'outside the project'],
  ['read_file', { path: '.git/config' }, 'inside .git'],
  ['read_file', { path: 'SRC/A.js' }, 'Did you mean src/a.ts?'],
  ['read_file', { path: 'src' }, 'is a folder'],
  ['read_file', { path: '.env' }, 'secret files are absent'],
  ['read_file', { path: 'blob' }, 'is binary'],
  ['read_file', { file: 'a' }, 'Invalid arguments for read_file'],
  ['read_file', '{"path": ', 'not a valid JSON object'],
  ['write_file', { path: '.git/hooks/x', content: '' }, 'inside .git'],
  ['write_file', { path: 'Src/b.ts', content: '' }, 'spells this path src/b.ts'],
  ['write_file', { path: 'src/a.ts/b', content: '' }, 'src/a.ts is a file'],
  ['write_file', { path: 'src/a.ts', content: '' }, 'you have not read it'],
  ['move_file', { from: 'blob', to: 'src' }, 'already exists'],
  ['move_file', { from: 'src', to: 'src/inner' }, 'into itself'],
  ['delete_file', { path: '.' }, 'is a folder'],
  ['grep', { pattern: 'a(' }, 'put \\ before it'],
  ['grep', { pattern: 'a', path: 'nowhere' }, 'does not exist'],
])('%s with %j says "%s", and changes nothing', async (name, args, message) => {
  const agent = await agentOn({ 'src/a.ts': 'a', '.env': 'KEY=1', blob: new Uint8Array([0]) })
  const before = await agent.fingerprint()
  const { texts, statuses } = await agent.turn('agent', [call(name, args)])
  expect([statuses[0], texts[0]]).toEqual(['error', expect.stringContaining(message)])
  expect(await agent.fingerprint()).toBe(before)
})

test('a symbolic link is followed inside the project, and never out of it or to a secret', async () => {
  const agent = await agentOn({ 'src/a': 'text', '.env': 'KEY=1' })
  const links = { inside: 'src', outside: '../../etc', secret: '.env' }
  await agent.user.files.apply(
    Object.entries(links).map(([path, to]) => ({ path, content: Buffer.from(to), mode: 'symlink' })),
  )
  const { texts } = await agent.turn('ask', [
    calls(...['inside/a', 'outside/x', 'secret'].map((path) => ['read_file', { path }])),
  ])
  expect(texts.join('|')).toMatch(/1\ttext/)
  expect(texts.join('|')).toMatch(/outside the project/)
  expect(texts.join('|')).not.toContain('KEY')
})

test('write_file keeps the line ends of a file that it has read, until the user changes it', async () => {
  const agent = await agentOn({ a: 'one\r\n' })
  await agent.turn('agent', [
    call('read_file', { path: 'a' }),
    call('write_file', { path: 'a', content: 'two\n' }),
  ])
  expect(await agent.texts()).toEqual({ a: 'two\r\n' })

  await put(agent.user, 'a', 'mine\r\nkept\r\n')
  const edit = call('edit_file', { path: 'a', old_text: 'mine', new_text: 'ours' })
  const { texts } = await agent.turn('agent', [edit, call('write_file', { path: 'a', content: 'three\n' })])
  expect(texts[1]).toContain('has changed since you last read it')
  expect(await agent.texts()).toEqual({ a: 'ours\r\nkept\r\n' })
})

test('write_file does not replace a file of which only a part was read', async () => {
  const agent = await agentOn({ a: 'one\ntwo\n' })
  const [part, whole] = [call('read_file', { path: 'a', limit: 1 }), call('read_file', { path: 'a' })]
  const write = call('write_file', { path: 'a', content: 'new' })
  const { statuses, texts } = await agent.turn('agent', [part, write, whole, part, write])
  expect(texts[1]).toContain('only part of a')
  expect(statuses).toEqual(['ok', 'error', 'ok', 'ok', 'ok'])
})

test('apply_edits makes all of its edits or none', async () => {
  const agent = await agentOn({ a: '1', b: '1' })
  const edit = (path, from, to) => ({ path, old_text: from, new_text: to })
  const { texts } = await agent.turn('agent', [
    call('apply_edits', { edits: [edit('a', '1', '2'), edit('b', '9', '2')] }),
  ])
  expect(texts[0]).toContain('Nothing was changed. Edit 2 (b)')
  expect(await agent.texts()).toEqual({ a: '1', b: '1' })

  await agent.turn('agent', [
    call('apply_edits', { edits: [edit('a', '1', '2'), edit('b', '1', '2'), edit('a', '2', '3')] }),
  ])
  expect(await agent.texts()).toEqual({ a: '3', b: '2' })
})

test('move_file moves a folder, and delete_file a file', async () => {
  const agent = await agentOn({ 'a/x': '1', 'a/y/z': '2', b: '3' })
  await agent.turn('agent', [
    calls(['move_file', { from: 'a', to: 'lib/a' }], ['delete_file', { path: 'b' }]),
  ])
  expect(await agent.texts()).toEqual({ 'lib/a/x': '1', 'lib/a/y/z': '2' })
})

test('a match in a 500 KB line is clipped, and the other matches still come back', async () => {
  const map = `${'x'.repeat(250_000)}needle${'x'.repeat(250_000)}`
  const lines = (
    await result({ 'a.js.map': map, 'z.js': '\nneedle\r\n' }, 'grep', { pattern: 'needle$|xneedle' })
  ).split('\n')
  expect(lines).toEqual(['z.js:2:needle', expect.stringMatching(/^a\.js\.map:1:…x+needlex+…$/)])
  expect(lines[1].length).toBeLessThan(300)
})

const IGNORING = {
  '.gitignore': '\uFEFF*.log\r\nout/\r\n',
  'a.log': 'word',
  'out/a.ts': 'word',
  'src/.gitignore': '!keep.log',
  'src/keep.log': 'word',
  'src/a.ts': 'above\nWORD\nbelow',
  '.env': 'word',
}

test('searches skip ignored and secret files, unless a path names an ignored one', async () => {
  expect(await result(IGNORING, 'grep', { pattern: '(?i)word' })).toBe('src/a.ts:2:WORD\nsrc/keep.log:1:word')
  expect(await result(IGNORING, 'grep', { pattern: 'word', path: 'out' })).toBe('out/a.ts:1:word')
  expect(await result(IGNORING, 'glob', { pattern: '*.{ts,env}' })).toBe('src/a.ts')
})

test('grep shows context, and list_dir puts folders first', async () => {
  expect(await result(IGNORING, 'grep', { pattern: 'WORD', glob: '*.ts', context: 1 })).toBe(
    'src/a.ts-1-above\nsrc/a.ts:2:WORD\nsrc/a.ts-3-below',
  )
  expect(await result(IGNORING, 'list_dir', {})).toBe('out/\nsrc/\n.gitignore (16 B)\na.log (4 B)')
})

test("a folder's rules come with the first read there, and only once", async () => {
  const agent = await agentOn({ 'api/AGENTS.md': 'Use tabs.', 'api/a': 'a', 'api/b': 'b' })
  await agent.turn('ask', [call('read_file', { path: 'api/a' }), call('read_file', { path: 'api/b' })])
  expect(JSON.stringify(agent.requests.at(-1)).match(/Use tabs/g)).toHaveLength(1)
})

test("reads that run side by side bring their folder's rules once", async () => {
  const agent = await agentOn({ 'lib/AGENTS.md': 'Use tabs.', 'lib/a': 'a', 'lib/b': 'b' })
  await agent.turn('ask', [calls(['read_file', { path: 'lib/a' }], ['read_file', { path: 'lib/b' }])])
  expect(JSON.stringify(agent.requests.at(-1).messages).match(/Use tabs/g)).toHaveLength(1)
})
