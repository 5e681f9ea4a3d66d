import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { FOLDER } from '../../fs/entry'
import { Tree } from '../../fs/tree'
import { createRowLister } from './rows'

const file = (hash = 'a') => ({ mode: 'file', hash, size: 1 })
const treeOf = (...paths) => Tree.empty.apply(paths.map((path) => ({ path, after: file() })))

test('folders come first, and numbers sort by value', () => {
  const rows = createRowLister()(treeOf('f10', 'F2', 'z/in', 'shut/in'), new Set(['z']))
  expect(rows.map(({ path }) => path)).toEqual(['shut', 'z', 'z/in', 'F2', 'f10'])
})

test('saving a file leaves its row the same object', () => {
  const [list, tree] = [createRowLister(), treeOf('a')]
  const [before] = list(tree, new Set())
  expect(list(tree.apply([{ path: 'a', after: file('b') }]), new Set())[0]).toBe(before)
})

test('after any changes, the rows are those of a fresh listing', async () => {
  const path = fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 }).map((it) => it.join('/'))
  const step = fc.tuple(path, fc.constantFrom(file(), FOLDER, undefined), fc.array(path))
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    const list = createRowLister()
    let tree = Tree.empty
    for (const [at, after, open] of steps) {
      const inTheWay = tree
        .entries()
        .filter(([it]) => `${at}/`.startsWith(`${it}/`) || it.startsWith(`${at}/`))
      tree = tree.apply(inTheWay.map(([it]) => ({ path: it }))).apply([{ path: at, after }])
      expect(list(tree, new Set(open))).toEqual(createRowLister()(tree, new Set(open)))
    }
  })
  await fc.assert(property, { seed: 1 })
})
