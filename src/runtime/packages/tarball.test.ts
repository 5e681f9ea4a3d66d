import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { tarballOf } from '../../../e2e/support/registry'
import { readAtMost } from '../../fs/read-at-most'
import { extract } from './tarball'

test('only regular files come out, whatever the top folder is called', async () => {
  const tarball = await tarballOf([
    { name: 'node/', type: 'directory' },
    { name: 'node/é/run.js', body: 'a', mode: 0o755 },
    { name: './node/empty' },
    { name: 'node/link', type: 'symlink', linkname: '../../.env' },
    { name: 'node/.git/config', body: 'b' },
  ])
  expect(await extract('a', tarball)).toMatchObject([
    { path: 'é/run.js', executable: true },
    { path: 'empty', executable: false },
  ])
})

test('a path that climbs out of the package refuses all of it', async () => {
  const tarball = await tarballOf([{ name: 'package/../../src/index.js', body: 'a' }])
  await expect(extract('a@1', tarball)).rejects.toThrow('a@1 could not be unpacked')
})

test.each([Buffer.from('<html>'), gzipSync('not a tar'.repeat(100))])(
  'what is no tarball is refused',
  async (bytes) => {
    await expect(extract('a@1', bytes)).rejects.toThrow('a@1 could not be unpacked')
  },
)

test('a stream without end is refused at the limit', async () => {
  const endless = new ReadableStream({ pull: (it) => it.enqueue(new Uint8Array(1024)) })
  await expect(readAtMost(endless, 4096, 'It')).rejects.toThrow('larger than the limit of 4 KB')
})
