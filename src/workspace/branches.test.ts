import { expect, test } from 'vitest'
import { put, storedProject } from './workspace.fixture'

async function withBranch(files) {
  const project = await storedProject(files)
  const { branches } = project.workspace
  const copy = await branches.create(project.id)
  return {
    ...project,
    copy,
    agent: await project.grant({ access: 'write' }, { copy }),
    merge: (resolutions = {}) => branches.merge(project.id, copy, new Map(Object.entries(resolutions))),
    undoMerge: (overwrite = false) => branches.undoMerge(project.id, copy, { overwrite }),
  }
}

test('a merge joins edits to different lines, and leaves installed packages behind', async () => {
  const { agent, user, merge, texts } = await withBranch({ a: '1\n-\n2\n', gone: 'x' })
  await Promise.all([
    put(agent, 'a', 'one\n-\n2\n'),
    put(agent, 'gone', null),
    put(agent, 'node_modules/x', 'x'),
  ])
  await put(user, 'a', '1\n-\ntwo\n')
  expect(await texts()).toEqual({ a: '1\n-\ntwo\n', gone: 'x' })
  await merge()
  expect(await texts()).toEqual({ a: 'one\n-\ntwo\n' })
})

test('a merge applies nothing while a conflict has no answer', async () => {
  const { agent, user, merge, texts } = await withBranch({ a: '1', b: '1', c: '1' })
  for (const path of ['a', 'b', 'c']) await put(agent, path, 'branch')
  await Promise.all([put(user, 'a', 'main'), put(user, 'b', null)])
  expect(await merge()).toEqual({ conflicts: ['a', 'b'] })
  expect(await merge({ a: 'keep', b: 'mark' })).toEqual({ conflicts: ['b'] })
  expect(await texts()).toEqual({ a: 'main', c: '1' })
  await merge({ a: 'keep', b: 'replace' })
  expect(await texts()).toEqual({ a: 'main', b: 'branch', c: 'branch' })
})

test('a file that meets a folder of its name stops the whole merge', async () => {
  const { agent, user, merge, texts } = await withBranch({ a: '1' })
  await Promise.all([put(agent, 'a', '2'), put(agent, 'x', 'file'), put(user, 'x/y', 'in a folder')])
  await expect(merge()).rejects.toThrow('it is a folder')
  expect(await texts()).toEqual({ a: '1', 'x/y': 'in a folder' })
})

test('a second merge brings only what is new since the first', async () => {
  const { agent, user, merge, texts } = await withBranch({ a: '1' })
  await put(agent, 'a', '2')
  await merge()
  await Promise.all([put(user, 'a', '1'), put(agent, 'b', 'new')])
  await merge()
  expect(await texts()).toEqual({ a: '1', b: 'new' })
})

test('undoing a merge brings back what it replaced, keeps later edits, and leaves the branch to merge again', async () => {
  const { agent, user, merge, undoMerge, texts } = await withBranch({ a: '1\n-\n2\n', b: '1', same: '1' })
  for (const [path, text] of Object.entries({ a: 'one\n-\n2\n', b: 'branch', same: '2', new: 'new' }))
    await put(agent, path, text)
  await Promise.all([put(user, 'b', 'main'), put(user, 'same', '2')])
  await merge({ b: 'replace' })
  await put(user, 'a', 'one\n-\ntwo\n')
  await undoMerge()
  expect(await texts()).toEqual({ a: '1\n-\ntwo\n', b: 'main', same: '2' })
  await expect(undoMerge()).rejects.toThrow('no merge to undo')
  await merge({ b: 'keep' })
  expect(await texts()).toEqual({ a: 'one\n-\ntwo\n', b: 'main', same: '2', new: 'new' })
})

test('a merge is not undone over later edits to its lines, unless they may be overwritten', async () => {
  const { agent, user, merge, undoMerge, texts } = await withBranch({ a: '1', b: '1' })
  await Promise.all([put(agent, 'a', '2'), put(agent, 'b', '2')])
  await merge()
  await put(user, 'a', 'later')
  expect(await undoMerge()).toEqual({ conflicts: ['a'] })
  expect(await texts()).toEqual({ a: 'later', b: '2' })
  await undoMerge(true)
  expect(await texts()).toEqual({ a: '1', b: '1' })
})

test('a branch is stored as its difference, and a dropped one cannot be written', async () => {
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`f${n}`, `${n}`]))
  const { agent, copy, db, id, merge, workspace, reopened, port } = await withBranch(files)
  await put(agent, 'f1', 'changed')
  await workspace.reclaim(id)
  expect((await db.get('snapshots', id)).copies[copy].map(({ path }) => path)).toEqual(['f1'])
  expect((await reopened()).tree(copy).files()).toHaveLength(100)

  await merge()
  await workspace.branches.drop(id, copy)
  await expect(put(agent, 'f1', 'late')).rejects.toThrow('The turn has ended')
  await expect(port({ access: 'write' }, { copy })).rejects.toThrow('has been dropped')
  expect((await reopened()).volumeNames().filter((name) => name.includes(copy))).toEqual([])
})
