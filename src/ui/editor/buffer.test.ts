import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { StagedBlobs } from '../../fs/blobs'
import { Draft } from '../../fs/draft'
import { decodeText, encodeText } from '../../fs/text'
import { Tree } from '../../fs/tree'
import { TextBuffer } from './buffer'

async function editing(text) {
  const draft = new Draft(Tree.empty, new StagedBlobs({ has: () => false }))
  const files = {
    apply: (writes) => draft.apply(writes),
    async read(path) {
      const entry = draft.tree.get(path)
      return entry && { entry, bytes: await draft.read(path) }
    },
  }
  const store = (next) => draft.apply([{ path: 'a', content: next === null ? null : encodeText(next) }])
  await store(text)
  const buffer = new TextBuffer('a', await files.read('a'), files, [])
  return {
    buffer,
    store,
    stored: async () => decodeText(await draft.read('a')),
    type: (from, insert) => buffer.dispatch([buffer.state.update({ changes: { from, insert } })]),
  }
}

test('a save that meets a newer file keeps both changes', async () => {
  const { buffer, store, stored, type } = await editing('one\r\ntwo\r\n')
  type(4, 'my ')
  await store('zero\r\none\r\ntwo\r\n')
  await buffer.save()
  expect(await stored()).toBe('zero\r\none\r\nmy two\r\n')
  expect(buffer.status()).toEqual({ kind: 'saved' })
})

test('a file that was deleted meanwhile comes back only on request', async () => {
  const { buffer, store, stored, type } = await editing('one')
  type(3, '!')
  await store(null)
  await buffer.save()
  expect(buffer.status()).toEqual({ kind: 'failed', reason: expect.stringContaining('deleted') })
  await buffer.overwrite()
  expect(await stored()).toBe('one!')
  expect(buffer.status()).toEqual({ kind: 'saved' })
})

test('text is never merged into a file that has become binary', async () => {
  const { buffer, store, stored, type } = await editing('one')
  type(3, '!')
  await store('\0\0')
  await buffer.save()
  expect(buffer.status().kind).toBe('failed')
  expect([await stored(), buffer.state.doc.toString()]).toEqual(['\0\0', 'one!'])
})

test('however typing, saves and outside writes interleave, no key is lost or doubled', async () => {
  const step = fc.tuple(fc.constantFrom('type', 'save', 'outside', 'refresh'), fc.nat())
  const count = (text, letter) => text.split(letter).length - 1
  const property = fc.property(fc.array(step, { maxLength: 20 }), async (steps) => {
    const { buffer, store, stored, type } = await editing('one two\nthree\n')
    let pending
    for (const [action, at] of steps) {
      if (action === 'type') type(at % (buffer.state.doc.length + 1), '!')
      else if (action === 'outside')
        await Promise.resolve(pending)
          .then(stored)
          .then((it) => store(`${it}#\n`))
      else pending = buffer[action]()
      // Lets a write start, so that the next key lands while it is under way.
      if (at % 2) await Promise.resolve()
    }
    await buffer.save()
    await buffer.refresh()
    const [text, actions] = [await stored(), steps.map(([action]) => action).join()]
    expect(buffer.state.doc.toString()).toBe(text)
    expect([count(text, '!'), count(text, '#')]).toEqual([count(actions, 'type'), count(actions, 'outside')])
  })
  await fc.assert(property, { seed: 1, numRuns: 150 })
})
