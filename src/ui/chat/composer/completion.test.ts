import { expect, test } from 'vitest'
import { Tree } from '../../../fs/tree'
import { finished } from '../../kit/slices.fixture'
import { completions } from './completion'

const treeOf = (paths) =>
  Tree.empty.apply(paths.map((path) => ({ path, after: { mode: 'file', hash: 'a', size: 1 } })))
const inserts = (typed, tree) => finished(completions(typed, [], tree)).map(({ insert }) => insert)

test('folders complete as files do, and node_modules does not', () => {
  expect(inserts('see @sr', treeOf(['src/a.ts', 'node_modules/src/b.js']))).toEqual(['@src/ ', '@src/a.ts '])
})

test('a mail address is no mention', () => {
  expect(inserts('write to me@src', treeOf(['src/a.ts']))).toEqual([])
})

test('in a large project a path is found by a part of it, or by its letters', () => {
  const tree = treeOf([
    ...Array.from({ length: 2000 }, (_, index) => `lib/f${index}.ts`),
    'web/[id]/UserCard.tsx',
  ])
  for (const typed of ['@[id]/user', '@usrcrd'])
    expect(inserts(typed, tree)).toEqual(['@web/[id]/UserCard.tsx '])
})
