import 'fake-indexeddb/auto'
import { expect, test, vi } from 'vitest'
import { openDatabase } from './database'
import { PackedBlobs, storePack } from './packs'

/** Ten packs, each of a blob that is named after its only byte, and of filling. */
async function storedBlobs(filling = 4 * 1024 * 1024) {
  const db = await openDatabase(crypto.randomUUID())
  const hashes = Array.from({ length: 10 }, (_, n) => String(n))
  const packs = hashes.map((hash) => ({
    index: { pack: hash, hashes: [hash, `filling ${hash}`], sizes: [1, filling] },
    bytes: new Uint8Array(1 + filling).fill(Number(hash)),
  }))
  for (const pack of packs) await storePack(db, 'project', pack)
  const get = vi.fn((...args) => db.get(...args))
  const blobs = new PackedBlobs({ get }, 'project')
  for (const { index } of packs) blobs.add(index)
  return { blobs, hashes, get }
}

test('lending frees all but the last few packs, and never one that get has handed out', async () => {
  const { blobs, hashes } = await storedBlobs()
  const held = await blobs.get('1')
  const lent = []
  await blobs.lend(hashes, (bytes, hash) => (expect(String(bytes)).toBe(hash), lent.push(bytes)))
  expect(hashes.filter((_, at) => lent[at].length > 0)).toEqual(['1', '6', '7', '8', '9'])
  expect([...held, ...(await blobs.get('0'))]).toEqual([1, 0])
})

test('however often a project is read, each pack is loaded a few times at most', async () => {
  const { blobs, hashes, get } = await storedBlobs()
  for (let pass = 0; pass < 20; pass++) await blobs.lend(hashes, () => {})
  expect(get.mock.calls.length).toBeLessThanOrEqual(4 * hashes.length)
})

test('in a small project, each pack is loaded once', async () => {
  const { blobs, hashes, get } = await storedBlobs(0)
  for (let pass = 0; pass < 3; pass++) await blobs.lend(hashes, () => {})
  expect(get.mock.calls.length).toBe(hashes.length)
})

test('a blob that is not stored cannot be lent', async () => {
  const { blobs } = await storedBlobs()
  await expect(blobs.lend(['0', 'gone'], () => {})).rejects.toThrow('no longer stored')
})

test('readers that overlap never see a pack that another has freed', async () => {
  const { blobs, hashes } = await storedBlobs()
  const read = async (order) => {
    const seen = []
    await blobs.lend(order, (bytes) => seen.push(String(bytes)))
    return seen
  }
  const orders = [hashes, hashes.toReversed(), hashes.slice(5), hashes]
  expect(await Promise.all(orders.map(read))).toEqual(orders)
})
