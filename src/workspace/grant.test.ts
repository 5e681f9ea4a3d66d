import { expect, test } from 'vitest'
import { link } from '../protocol/rpc'
import { put, storedProject, visiblePaths } from './workspace.fixture'

const FILES = { 'a.js': 'a', 'notes.md': 'n', '.env': 'KEY=1' }
const [READ, SCRATCH, WRITE] = ['read', 'scratch', 'write'].map((access) => ({ access }))

test('a read grant cannot write, and neither can any port shared from it', async () => {
  const project = await storedProject(FILES)
  const before = await project.fingerprint()
  const access = await project.grant(READ)
  await expect(put(access, 'a.js', 'x')).rejects.toThrow('read-only')
  await expect(put(link(await access.share(WRITE)).api, 'a.js', 'x')).rejects.toThrow('read-only')
  expect(await project.fingerprint()).toBe(before)
})

test('a scratch grant sees its own writes, and nobody else does', async () => {
  const project = await storedProject(FILES)
  const before = await project.fingerprint()
  const access = await project.grant(SCRATCH)
  await put(link(await access.share(WRITE)).api, 'b.js', 'b')
  expect(await visiblePaths(access)).toContain('b.js')
  expect(await visiblePaths(project.user)).not.toContain('b.js')
  expect(await project.fingerprint()).toBe(before)
})

test('a narrowed grant creates anything, and changes only what matches or what it created', async () => {
  const project = await storedProject(FILES)
  const access = await project.grant({ ...WRITE, changeOnly: /\.md$/ })
  await put(access, 'notes.md', 'N')
  await put(access, 'new.js', '1')
  await put(access, 'new.js', '2')
  await expect(put(access, 'a.js', 'x')).rejects.toThrow('existing source')
  await expect(put(access, 'a.js', null)).rejects.toThrow('existing source')
  expect(await project.texts()).toEqual({ ...FILES, 'notes.md': 'N', 'new.js': '2' })
})

test('a limit on deletions counts all that a grant and its ports delete, and no move, package or new file', async () => {
  const project = await storedProject({ a: 'a', b: 'b', c: 'c', d: 'd' })
  await put(project.user, 'node_modules/e/index.js', 'e')
  const access = await project.grant({ ...WRITE, maxDeletions: 1 })
  const remove = (...paths) => paths.map((path) => ({ path, content: null }))
  await expect(access.files.apply(remove('a', 'b'))).rejects.toThrow('2 files, and the user allows at most 1')
  await put(access, 'new', 'new')
  await access.files.apply([
    ...remove('c', 'd', 'new', 'node_modules/e/index.js'),
    { path: 'moved', content: new TextEncoder().encode('d') },
  ])
  await expect(put(link(await access.share(WRITE)).api, 'a', null)).rejects.toThrow('at most 1')
  expect(await project.texts()).toEqual({ a: 'a', b: 'b', moved: 'd' })
})

test.each([READ, SCRATCH])(
  'narrowing a write grant to $access stops its shared ports too',
  async (rights) => {
    const project = await storedProject(FILES)
    const shared = link(await (await project.grant(WRITE, { id: 'turn' })).share(WRITE)).api
    project.workspace.narrow('turn', rights)
    await expect(put(shared, 'a.js', 'x')).rejects.toThrow('read-only')
  },
)

test('nothing lands after a revocation has resolved', async () => {
  const project = await storedProject(FILES)
  const access = await project.grant(WRITE, { id: 'turn' })
  const writes = Array.from({ length: 30 }, (_, index) => put(access, `${index}.js`, 'x'))
  const outcomes = Promise.allSettled(writes)
  await Promise.any(writes)
  await project.workspace.revoke('turn')
  const atRevocation = await project.texts()
  const acknowledged = (await outcomes).filter(({ status }) => status === 'fulfilled')
  expect(acknowledged.length).toBeLessThan(30)
  expect(await project.texts()).toEqual(atRevocation)
  expect(Object.keys(atRevocation)).toHaveLength(3 + acknowledged.length)
})

test('secret files are absent, and cannot be overwritten or deleted', async () => {
  const project = await storedProject(FILES)
  const access = await project.grant(WRITE)
  expect(await visiblePaths(access)).toEqual(['a.js', 'notes.md'])
  expect(await access.files.read('.env')).toBeUndefined()
  await expect(put(access, '.env', 'x')).rejects.toThrow('secret file')
  await expect(put(access, '.env', null)).rejects.toThrow('secret file')
})

test('bytes that are sent carry nothing of the files stored beside them', async () => {
  const { files } = await (await storedProject(FILES)).grant(READ)
  const { entry, bytes } = await files.read('a.js')
  expect([bytes, ...(await files.blobs([entry.hash]))].map(({ buffer }) => buffer.byteLength)).toEqual([1, 1])
})

test.each(['.git/config', '.GIT/hooks/x', '../x', ''])('no grant writes to %j', async (path) => {
  const project = await storedProject(FILES)
  await expect(put(project.user, path, 'x')).rejects.toThrow(/\.git|outside|root/)
})

test('a change set with one stale hash changes nothing', async () => {
  const project = await storedProject(FILES)
  const content = new Uint8Array([1])
  const writes = [
    { path: 'b.js', content },
    { path: 'a.js', content, expect: 'stale' },
  ]
  await expect(project.user.files.apply(writes)).rejects.toThrow('a.js has changed')
  expect(await project.texts()).toEqual(FILES)
})
