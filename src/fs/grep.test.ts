import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { LineMatcher } from './grep'

test('scanning a whole text finds the lines that matching line by line does', async () => {
  const atom = fc.constantFrom(
    'a',
    'b',
    'ab',
    '.',
    '\\s',
    '[^a]',
    '\\b',
    '^',
    '$',
    '|',
    '(?!b)',
    '(?<!a)',
    'a?',
    'b*',
  )
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n'), maxLength: 20 })
  await fc.assert(
    fc.property(fc.string({ unit: atom, minLength: 1, maxLength: 4 }), text, (pattern, haystack) => {
      const lines = haystack === '' ? [] : haystack.replace(/\n$/, '').split('\n')
      const expected = lines.flatMap((line, index) => (new RegExp(pattern).test(line) ? [index + 1] : []))
      expect([...new LineMatcher(pattern).lines(haystack)].map(({ line }) => line)).toEqual(expected)
    }),
    { seed: 1, numRuns: 10_000 },
  )
})
