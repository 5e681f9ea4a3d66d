import { expect, test } from 'vitest'
import { put, storedProject } from './workspace.fixture'

async function withTurn(files) {
  const project = await storedProject(files)
  return {
    ...project,
    agent: await project.grant({ access: 'write' }, { turn: 'turn' }),
    receipt: async () => (await project.workspace.receipt(project.id, 'turn')).map(({ path }) => path),
    undo: (overwrite = false) => project.workspace.undo(project.id, 'turn', { overwrite }),
  }
}

test("a receipt has the turn's net changes, and none of the user's", async () => {
  const { agent, user, receipt } = await withTurn({ a: '1', b: '1' })
  await put(agent, 'a', '2')
  await put(agent, 'a', '3')
  await put(agent, 'temporary', 'x')
  await put(agent, 'temporary', null)
  await put(agent, 'node_modules/x/index.js', 'x')
  await put(user, 'b', '2')
  expect(await receipt()).toEqual(['a'])
})

test('undo restores what was changed, created and deleted', async () => {
  const { agent, undo, texts } = await withTurn({ a: '1', b: '1' })
  await Promise.all([put(agent, 'a', '2'), put(agent, 'b', null), put(agent, 'c/d', '1')])
  await undo()
  expect(await texts()).toEqual({ a: '1', b: '1' })
})

test('undo keeps what the user changed during and after the turn', async () => {
  const { agent, user, undo, texts } = await withTurn({ a: 'a\r\n-\r\nb\r\n-\r\nc\r\n-\r\nd\r\n' })
  await put(agent, 'a', 'A\r\n-\r\nb\r\n-\r\nc\r\n-\r\nd\r\n')
  await put(user, 'a', 'A\r\n-\r\nmine\r\n-\r\nc\r\n-\r\nd\r\n')
  await put(agent, 'a', 'A\r\n-\r\nmine\r\n-\r\nC\r\n-\r\nd\r\n')
  await put(user, 'a', 'A\r\n-\r\nmine\r\n-\r\nC\r\n-\r\ntoo\r\n')
  await undo()
  expect(await texts()).toEqual({ a: 'a\r\n-\r\nmine\r\n-\r\nc\r\n-\r\ntoo\r\n' })
})

test('undo changes nothing while one file conflicts, until told to overwrite', async () => {
  const { agent, user, undo, texts } = await withTurn({ a: '1', b: '1' })
  await Promise.all([put(agent, 'a', '2'), put(agent, 'b', '2')])
  await put(user, 'a', 'mine')
  expect(await undo()).toEqual({ conflicts: ['a'] })
  expect(await texts()).toEqual({ a: 'mine', b: '2' })
  await undo(true)
  expect(await texts()).toEqual({ a: '1', b: '1' })
})
