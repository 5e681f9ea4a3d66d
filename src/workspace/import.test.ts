import * as fc from 'fast-check'
import { unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { StagedBlobs } from '../fs/blobs'
import { readSource } from './import'
import { storedProject } from './workspace.fixture'
import { ZipWriter } from './zip-writer'

const bytes = (text) => new Uint8Array(Buffer.from(text))
const zipOf = (files) =>
  zipSync(Object.fromEntries(files.map((path) => [path, bytes(path.endsWith('/') ? '' : 'x')])))
const blobs = new StagedBlobs({ has: () => false })
const read = (source) =>
  readSource(source, blobs, { onProgress() {}, signal: new AbortController().signal, async unload() {} })
const readZip = (zip) => read({ kind: 'zip', zip: new Blob([zip]) })
const pathsIn = async (files) => (await readZip(zipOf(files))).files.map(({ path }) => path)

/** Rewrites the size that the zip's directory declares for each file. */
function declaring(size, zip) {
  const copy = Buffer.from(zip)
  const mark = Buffer.from('PK\x01\x02')
  for (let at = copy.indexOf(mark); at !== -1; at = copy.indexOf(mark, at + 1))
    copy.writeUInt32LE(size, at + 24)
  return copy
}

test.each([
  ['a single top folder is dropped', ['app/', 'app/a', 'app/b/c'], ['a', 'b/c']],
  ['two top folders stay', ['a/x', 'b/x'], ['a/x', 'b/x']],
  ['macOS metadata does not count as a second one', ['app/a', '__MACOSX/app/._a'], ['a']],
  ['backslashes from Windows separate folders', ['app\\a', 'app\\b\\c'], ['a', 'b/c']],
  ['an empty folder stays', ['a', 'empty/', 'full/', 'full/x'], ['a', 'empty', 'full/x']],
  ['a nested .git is ordinary files', ['a', 'lib/.git/HEAD'], ['a', 'lib/.git/HEAD']],
])('%s', async (_, names, paths) => expect(await pathsIn(names)).toEqual(paths))

test('what is left out is named once, with the reason', async () => {
  const names = [
    'a',
    'node_modules/x/a',
    'node_modules/x/node_modules/y/a',
    'web/node_modules/z',
    '../escape',
  ]
  const { files, leftOut } = await readZip(zipOf(names))
  expect(files.map(({ path }) => path)).toEqual(['a'])
  expect(leftOut.map(({ path }) => path)).toEqual(['node_modules', 'web/node_modules', '../escape'])
  expect(leftOut[2].reason).toContain('outside the project')
})

test('a file that is no zip, or half of one, is refused', async () => {
  await expect(readZip(bytes('hello'))).rejects.toThrow('not a zip file')
  await expect(readZip(zipOf(['a', 'b']).subarray(0, 90))).rejects.toThrow('not a zip file')
})

test('a flipped bit is caught, and the file named', async () => {
  const zip = Buffer.from(zipSync({ 'a.txt': bytes('important') }, { level: 0 }))
  zip[zip.indexOf('important')] ^= 1
  await expect(readZip(zip)).rejects.toThrow('Could not read a.txt: the zip is damaged')
})

test('a bomb is refused whether it declares its size or lies about it', async () => {
  const zip = zipSync({ bomb: new Uint8Array(20_000_000) })
  await expect(readZip(declaring(200 * 2 ** 20, zip))).rejects.toThrow(
    'bomb is 200 MB; a file may be at most 100 MB',
  )
  await expect(readZip(declaring(100, zip))).rejects.toThrow('more than the zip declares')
  const many = zipOf(Array.from({ length: 20 }, (_, index) => `${index}`))
  await expect(readZip(declaring(90 * 2 ** 20, many))).rejects.toThrow('at most 1 GB')
})

test('more than 100,000 files are refused before any is read', async () => {
  const content = { size: 1 }
  const files = Array.from({ length: 100_001 }, (_, index) => ({ path: `${index}`, content }))
  await expect(read({ kind: 'files', files })).rejects.toThrow(
    '100,001 files; a project may hold at most 100,000',
  )
})

test('a damaged zip gives the right bytes or an error, never others', async () => {
  const files = { 'a.txt': bytes('alpha '.repeat(50)), 'b.txt': bytes('beta') }
  const zip = zipSync(files)
  const damage = fc.tuple(fc.nat(zip.length - 1), fc.integer({ min: 1, max: 255 }))
  await fc.assert(
    fc.property(damage, async ([at, mask]) => {
      const imported = await readZip(zip.with(at, zip[at] ^ mask)).catch(() => ({ files: [] }))
      const contents = imported.files.flatMap(({ content }) =>
        content.hash ? [blobs.added.get(content.hash)] : [],
      )
      for (const content of contents) expect(Object.values(files)).toContainEqual(content)
    }),
    { seed: 1, numRuns: 400 },
  )
})

test('modes, links, empty folders and bytes survive export and import', async () => {
  const project = await storedProject({
    'naïve name.txt': '\uFEFFa\r\n',
    empty: '',
    'x.bin': new Uint8Array([0, 255]),
  })
  await project.user.files.apply([
    { path: 'run.sh', content: bytes('#!/bin/sh'), mode: 'executable' },
    { path: 'link', content: bytes('run.sh'), mode: 'symlink' },
    { path: 'folder', content: { mode: 'folder', hash: '', size: 0 } },
  ])
  const zip = await project.workspace.exportZip(project.id, { withGit: false })
  expect(Object.keys(unzipSync(new Uint8Array(await zip.arrayBuffer())))).toHaveLength(6)

  const copy = await project.workspace.create(
    'copy',
    { kind: 'zip', zip },
    () => {},
    new AbortController().signal,
  )
  const treeOf = async (id) => (await project.reopened(id)).tree('main')
  expect((await treeOf(project.id)).diff(await treeOf(copy.project.id))).toEqual([])
  await project.workspace.close(copy.project.id)
})

test('an export of more than 65,535 files can be read again', async () => {
  const writer = new ZipWriter()
  for (let n = 0; n < 66_000; n++) writer.add(`${n}`, 'file', bytes(`${n}`))
  const files = unzipSync(new Uint8Array(await writer.finish().arrayBuffer()))
  expect([Object.keys(files).length, files[65_999]]).toEqual([66_000, bytes('65999')])
})

test('an import that is cancelled after it has stored packs leaves none', async () => {
  const { workspace, db } = await storedProject({})
  const files = Array.from({ length: 6 }, (_, n) => ({
    path: `${n}`,
    content: new Blob([new Uint8Array(2 ** 22).fill(n)]),
  }))
  const [before, controller] = [await db.count('packs'), new AbortController()]
  const onProgress = ({ done }) => done > 3 && controller.abort()
  await expect(
    workspace.create('big', { kind: 'files', files }, onProgress, controller.signal),
  ).rejects.toThrow('aborted')
  expect([await db.count('projects'), await db.count('packs')]).toEqual([1, before])
})
