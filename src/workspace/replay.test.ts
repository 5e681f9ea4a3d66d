import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { invert } from '../fs/change'
import { plainText } from '../fs/text'
import { pagedHunks } from '../ui/kit/diff-rows'
import { hunksOf } from '../ui/review/hunks'
import { put, storedProject } from './workspace.fixture'

async function withTurn(files) {
  const project = await storedProject(files)
  const replay = (steps, overwrite) => project.workspace.replay(project.id, 'main', steps, { overwrite })
  return {
    ...project,
    agent: await project.grant({ access: 'write' }, { turn: 'turn' }),
    receipt: async () => (await project.workspace.receipt(project.id, 'turn')).map(({ path }) => path),
    replay,
    undo: async (overwrite = false) =>
      replay(invert(await project.workspace.receipt(project.id, 'turn')), overwrite),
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

test('rejecting any set of hunks, in any order, leaves exactly the others', async () => {
  const { user, replay, texts } = await withTurn({ a: '' })
  const edit = fc.constantFrom('', 'changed\r\n', 'changed\r\nand added\r\n')
  const edits = fc.array(fc.record({ edit, rejected: fc.boolean(), order: fc.nat() }), {
    minLength: 1,
    maxLength: 5,
  })
  const gap = (n) => Array.from({ length: 8 }, (_, line) => `gap ${n}.${line}\r\n`).join('')
  await fc.assert(
    fc.property(edits, async (all) => {
      const text = (isApplied) =>
        `\uFEFF${all.map((it, n) => gap(n) + (isApplied(it) ? it.edit : `old ${n}\r\n`)).join('')}end`
      const [before, after] = [text(() => false), text(() => true)]
      await put(user, 'a', before)
      const [change] = await put(user, 'a', after)
      const hunks = hunksOf(
        change,
        0,
        pagedHunks(plainText(Buffer.from(before)), plainText(Buffer.from(after))),
      )
      const rejected = all
        .flatMap((it, n) => (it.rejected ? { ...it, hunk: hunks[n] } : []))
        .sort((a, b) => a.order - b.order)
      for (const { hunk } of rejected) await replay([hunk.back])
      expect((await texts()).a).toBe(text((it) => !it.rejected))
      for (const { hunk } of rejected) await replay([hunk.forward])
      expect((await texts()).a).toBe(after)
    }),
    { seed: 1, numRuns: 40 },
  )
})
