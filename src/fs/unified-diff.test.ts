import { diffLines } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { countChangedLines } from './unified-diff'

test('the lines counted as changed are those of a diff of the whole texts', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 12 })
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const count = (side) => diffLines(before, after).reduce((sum, it) => sum + (it[side] ? it.count : 0), 0)
      expect(countChangedLines(before, after)).toEqual({ added: count('added'), removed: count('removed') })
    }),
    { seed: 1, numRuns: 2000 },
  )
})
