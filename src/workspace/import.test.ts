import { randomBytes } from 'node:crypto'
import { TextReader, Uint8ArrayWriter, ZipWriter as OtherWriter } from '@zip.js/zip.js'
import crc32 from 'crc-32'
import * as fc from 'fast-check'
import { unzipSync, zipSync } from 'fflate'
import { expect, onTestFinished, test, vi } from 'vitest'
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

/** By zip.js, which can write the variants that other tools do. */
async function otherZipOf(files, options) {
  const writer = new OtherWriter(new Uint8ArrayWriter(), { useWebWorkers: false })
  for (const [path, text] of Object.entries(files)) await writer.add(path, new TextReader(text), options)
  return writer.close(bytes('A comment'))
}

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

test.each([
  ['zip64 fields', { zip64: true }],
  ['sizes after the data', { dataDescriptor: true, bufferedWrite: false }],
  ['UTF-8 names that are not marked', { useUnicodeFileNames: false }],
  ['a comment on each file', { comment: 'PK' }],
])('a zip with %s is read', async (_, options) => {
  const files = { 'café.txt': 'un '.repeat(99), 'b.txt': 'deux' }
  const { files: written } = await readZip(await otherZipOf(files, options))
  expect(
    written.map(({ path, content }) => [path, String(Buffer.from(blobs.added.get(content.hash)))]),
  ).toEqual(Object.entries(files))
})

test('a name that is not UTF-8 is read from its Unicode field, or else as code page 437', async () => {
  const encodeText = () => Uint8Array.of(0x82)
  const unicode = (checksum) => {
    const field = Buffer.from('\x01....я')
    field.writeInt32LE(checksum, 1)
    return new Map([[0x7075, field]])
  }
  const nameWith = async (extraField) =>
    (await readZip(await otherZipOf({ x: '' }, { useUnicodeFileNames: false, encodeText, extraField })))
      .files[0].path
  expect(await nameWith(unicode(crc32.buf([0x82])))).toBe('я')
  expect(await nameWith(unicode(0))).toBe('é')
  expect(await nameWith(undefined)).toBe('é')
})

test('bytes before and after a zip do not matter', async () => {
  const { files } = await readZip(Buffer.concat([bytes('#!/bin/sh'), zipOf(['a', 'b']), bytes('\n')]))
  expect(files.map(({ path }) => path)).toEqual(['a', 'b'])
})

test('a password is named as the reason', async () =>
  expect(readZip(await otherZipOf({ a: 'x' }, { password: 'p' }))).rejects.toThrow('protected by a password'))

test('files that share their bytes are refused', async () => {
  const zip = Buffer.from(zipOf(['a', 'b']))
  zip.writeUInt32LE(0, zip.lastIndexOf('PK\x01\x02') + 42)
  await expect(readZip(zip)).rejects.toThrow('the zip is damaged')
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

test('a project of many packs is imported, read and exported byte for byte, again and again', async () => {
  const { workspace } = await storedProject({})
  const sizes = [3_000_000, 0, ...Array(30).fill(500_000)]
  const files = Object.fromEntries(sizes.map((size, n) => [`f${n}`, randomBytes(size)]))
  files.again = files.f0
  const source = { kind: 'zip', zip: new Blob([zipSync(files, { level: 0 })]) }
  const { project } = await workspace.create('big', source, () => {}, new AbortController().signal)
  const digests = (all) => Object.entries(all).map(([path, it]) => [path, crc32.buf(it), it.length])
  const exported = async () => {
    const zip = await workspace.exportZip(project.id, { withGit: false })
    return digests(unzipSync(new Uint8Array(await zip.arrayBuffer())))
  }
  expect(await exported()).toEqual(digests(files))
  expect(await Promise.all([exported(), exported()])).toEqual([digests(files), digests(files)])
  await workspace.close(project.id)
})

test('an export of more than 65,535 files can be read again', async () => {
  const writer = new ZipWriter()
  for (let n = 0; n < 66_000; n++) writer.add(`${n}`, 'file', bytes(`${n}`))
  const files = unzipSync(new Uint8Array(await writer.finish().arrayBuffer()))
  expect([Object.keys(files).length, files[65_999]]).toEqual([66_000, bytes('65999')])
})

const largeFiles = () =>
  Array.from({ length: 6 }, (_, n) => ({
    path: `${n}`,
    content: new Blob([new Uint8Array(2 ** 22).fill(n)]),
  }))

test.each([1, 2, 5])('an import whose pack %i cannot be stored fails, and leaves none', async (failing) => {
  const { workspace, db } = await storedProject({})
  const before = await db.count('packs')
  const { put } = IDBObjectStore.prototype
  let packs = 0
  const spy = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (...args) {
    if (this.name === 'packs' && ++packs === failing) queueMicrotask(() => this.transaction.abort())
    return put.apply(this, args)
  })
  // A transaction that has been told to commit can no longer be aborted from here.
  const commit = vi.spyOn(IDBTransaction.prototype, 'commit').mockImplementation(() => {})
  onTestFinished(() => (spy.mockRestore(), commit.mockRestore()))
  await expect(
    workspace.create('big', { kind: 'files', files: largeFiles() }, () => {}, new AbortController().signal),
  ).rejects.toThrow(/abort/i)
  expect([await db.count('projects'), await db.count('packs')]).toEqual([1, before])
})

test('an import that is cancelled after it has stored packs leaves none', async () => {
  const { workspace, db } = await storedProject({})
  const files = largeFiles()
  const [before, controller] = [await db.count('packs'), new AbortController()]
  const onProgress = ({ done }) => done > 3 && controller.abort()
  await expect(
    workspace.create('big', { kind: 'files', files }, onProgress, controller.signal),
  ).rejects.toThrow('aborted')
  expect([await db.count('projects'), await db.count('packs')]).toEqual([1, before])
})
