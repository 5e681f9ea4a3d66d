import { expect, test } from 'vitest'
import { put, storedProject } from './workspace.fixture'

test('every acknowledged write is there after reopening, across snapshots', async () => {
  const project = await storedProject({ 'a.txt': 'a' })
  const follower = await project.reopened()
  const expected = { 'a.txt': 'a' }
  for (let round = 0; round < 12; round++) {
    const paths = Array.from({ length: 150 }, (_, index) => `${round % 5}/${index}.txt`)
    await project.user.files.apply(paths.map((path) => ({ path, content: Buffer.from(`${round}`) })))
    for (const path of paths) expected[path] = `${round}`
  }
  expect(await project.db.count('snapshots')).toBe(1)
  expect(await project.texts()).toEqual(expected)
  await follower.catchUp()
  expect(follower.tree('main').diff((await project.reopened()).tree('main'))).toEqual([])
})

test('a tab that has fallen behind cannot write over the newer one', async () => {
  const project = await storedProject({ 'a.txt': 'a' })
  const stale = await project.reopened()
  stale.writable = true
  await put(project.user, 'a.txt', 'newer')
  const write = stale.transact((it) =>
    it.volume('main').apply([{ path: 'a.txt', content: Buffer.from('old') }]),
  )
  await expect(write).rejects.toThrow('another tab')
  expect(await project.texts()).toEqual({ 'a.txt': 'newer' })
})

test('a tab without the lock cannot write', async () => {
  const project = await storedProject({ 'a.txt': 'a' })
  await project.workspace.setWritable(project.id, false)
  await expect(put(project.user, 'a.txt', 'b')).rejects.toThrow('open in another tab')
})
