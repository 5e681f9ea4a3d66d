import { isDeepStrictEqual, isPartialDeepStrictEqual } from 'node:util'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isDeepEqual } from './deep-equal'

// Few leaves, so that many pairs are equal or nearly so.
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(0, -0, NaN, '0', null, undefined),
    fc.nat(1).map((it) => new Date(it)),
    fc.nat(1).map((it) => new URL(`https://${it}.test`)),
    fc.nat(1).map((it) => Uint8Array.of(it)),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.array(tie('value'), { maxLength: 2 }).map((items) => new Set(items)),
    fc.array(fc.tuple(tie('value'), tie('value')), { maxLength: 2 }).map((entries) => new Map(entries)),
    fc.dictionary(fc.constantFrom('a', 'b'), tie('value')),
  ),
}))

test.each([
  ['strict', isDeepStrictEqual],
  ['partial', isPartialDeepStrictEqual],
])('%s comparison agrees with Node', async (strictness, inNode) => {
  const pairs = fc.oneof(fc.tuple(value, value), fc.clone(value, 2))
  await fc.assert(
    fc.property(pairs, ([a, b]) => isDeepEqual(a, b, strictness) === inNode(a, b)),
    { seed: 1, numRuns: 5000 },
  )
})

test('cycles are compared to their end', () => {
  const ring = (label) => {
    const node = { label }
    return Object.assign(node, { next: { back: node } })
  }
  expect([isDeepEqual(ring(1), ring(1), 'strict'), isDeepEqual(ring(1), ring(2), 'strict')]).toEqual([
    true,
    false,
  ])
})
