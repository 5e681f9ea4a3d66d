import { expect, test } from 'vitest'
import { backtracksTooMuch, riskyPattern } from './backtracking'

function isStopped(regExp, input) {
  const pattern = riskyPattern(regExp)
  return pattern !== undefined && backtracksTooMuch(pattern, input, 0)
}

test.each([
  [/^(a+)+$/, `${'a'.repeat(40)}!`],
  [/^(A|aa?)*$/i, `${'a'.repeat(60)}!`],
  [/^(\w+\s?)*$/, 'a sentence that is long enough to take a very long time indeed!'],
  [/(.*)(.*)(.*)(.*)(.*)x/, 'a'.repeat(500)],
])('%s is stopped on an input that it would never finish', (regExp, input) => {
  expect(isStopped(regExp, input)).toBe(true)
})

test.each([
  [/^(a+)+$/, 'a'.repeat(40)],
  [/^[\w.]+@(?:[a-z\d-]+\.)+[a-z]{2,}$/, `${'name.'.repeat(20)}@example.invalid!`],
  [/"(?:[^"\\]|\\.)*"/, `"${'text '.repeat(100_000)}"`],
  [/^(?:(?!ab)\p{L}|\d)+?(?<!x)$/u, 'é😀'.repeat(50)],
])('%s is left to run', (regExp, input) => {
  expect(isStopped(regExp, input)).toBe(false)
})
