import { Chunk } from '@codemirror/merge'
import { Text } from '@codemirror/state'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitLines } from '../../fs/line-diff'
import { rangeOf } from './merge-view'

const text = fc
  .array(fc.constantFrom('one', 'two', 'three', '\n', '\n', '\n'), { maxLength: 30, size: 'max' })
  .map((parts) => parts.join(''))

test('staging every hunk that is shown gives the working file, with or without a last line end', async () => {
  const addsUp = fc.property(text, text, (before, after) => {
    const [old, current] = [before, after].map((side) => Text.of(side.split('\n')))
    const staged = splitLines(before)
    for (const chunk of Chunk.build(old, current).toReversed()) {
      const range = rangeOf(chunk, old, current)
      staged.splice(
        range.before.from,
        range.before.to - range.before.from,
        ...splitLines(after).slice(range.after.from, range.after.to),
      )
    }
    expect(staged.join('')).toBe(after)
  })
  await fc.assert(addsUp, { seed: 3, numRuns: 3000 })
})
