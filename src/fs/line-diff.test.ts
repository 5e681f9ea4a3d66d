import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { changedRegions, splitLines } from './line-diff'

const lines = fc.array(fc.constantFrom('a\n', 'b\n', '  c\n', '}\n', '\n'), { maxLength: 25, size: 'max' })

test('replacing the changed regions turns the old lines into the new ones', async () => {
  const rebuilds = fc.property(lines, lines, (old, current) => {
    const rebuilt = [...old]
    for (const { from, to, start, end } of changedRegions(old, current).reverse())
      rebuilt.splice(from, to - from, ...current.slice(start, end))
    expect(rebuilt).toEqual(current)
  })
  await fc.assert(rebuilds, { seed: 1, numRuns: 2000 })
})

test('an added function is shown whole, and not from the middle of its neighbour', () => {
  const block = (name) => `/**\n * ${name}\n */\nfunction ${name}() {\n  return\n}\n\n`
  const [old, current] = [
    splitLines(block('a') + block('c')),
    splitLines(block('a') + block('b') + block('c')),
  ]
  expect(changedRegions(old, current)).toEqual([{ from: 7, to: 7, start: 7, end: 14 }])
})
