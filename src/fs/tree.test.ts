import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { invert } from './change'
import { FOLDER, hashBlob } from './entry'
import { encodeText } from './text'
import { Tree } from './tree'

const file = (hash) => ({ mode: 'file', hash, size: 1 })
const treeOf = (entries) =>
  Tree.empty.apply(Object.entries(entries).map(([path, after]) => ({ path, after })))
const contents = (tree) => Object.fromEntries(tree.entries())

test('a hash is the id that git gives the blob', async () =>
  expect(await hashBlob(encodeText('hello\n'))).toBe('ce013625030ba8dba906f756967f9e9ca394464a'))

test('a folder goes with its last file, unless it is kept', () => {
  const tree = treeOf({ 'a/x': file('1'), b: FOLDER, 'b/x': file('1') })
  const emptied = tree.apply([{ path: 'a/x' }, { path: 'b/x' }])
  expect(emptied.children('')).toEqual([['b', FOLDER]])
})

test('a path cannot be both a file and a folder', () => {
  const tree = treeOf({ 'a/x': file('1') })
  expect(() => tree.apply([{ path: 'a', after: file('2') }])).toThrow('it is a folder')
  expect(() => tree.apply([{ path: 'a/x/y', after: file('2') }])).toThrow('a/x is a file')
})

const anyTree = fc
  .array(
    fc.record({
      path: fc
        .array(fc.constantFrom('a', 'b', '__proto__'), { minLength: 1, maxLength: 3 })
        .map((it) => it.join('/')),
      after: fc.constantFrom(file('1'), file('2'), FOLDER, undefined),
    }),
    { maxLength: 12 },
  )
  .map((changes) =>
    changes.reduce((tree, change) => {
      try {
        return tree.apply([change])
      } catch {
        return tree
      }
    }, Tree.empty),
  )

test('a listing gives the same tree back, whatever its names hold', async () => {
  const odd = treeOf({ '1\n2/é 😀': { mode: 'symlink', hash: '3', size: 0 }, kept: FOLDER })
  await fc.assert(
    fc.property(fc.oneof(anyTree, fc.constant(odd)), (tree) => {
      expect(Tree.fromListing(tree.toListing()).entries()).toEqual(tree.entries())
    }),
    { seed: 1 },
  )
})

test('a diff leads from one tree to the other, its inverse leads back, and neither tree changes', () =>
  fc.assert(
    fc.property(anyTree, anyTree, (from, to) => {
      const before = contents(from)
      const changes = from.diff(to)
      expect(contents(from.apply(changes))).toEqual(contents(to))
      expect(contents(to.apply(invert(changes)))).toEqual(before)
      expect(contents(from)).toEqual(before)
    }),
    { seed: 1, numRuns: 1000 },
  ))
