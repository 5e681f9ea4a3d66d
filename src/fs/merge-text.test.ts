import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { nativeFolder } from '../../e2e/support/git'
import { mergeText } from './merge-text'

function merge(base, ours, theirs) {
  const { bytes, isClean } = mergeText(
    [ours, base, theirs].map((text) => Buffer.from(text)),
    { ours: 'ours', theirs: 'theirs' },
  )
  return { text: String(Buffer.from(bytes)), isClean }
}

test('a merge gives what git merge-file gives', async () => {
  const folder = nativeFolder()
  onTestFinished(folder.remove)
  const edits = fc.array(fc.constantFrom(...Array(12).fill('keep'), 'drop', 'change', 'insert'), {
    minLength: 14,
    maxLength: 14,
  })
  const edited = (steps, side) =>
    steps
      .map(
        (step, n) =>
          ({ keep: `${n}\n`, drop: '', change: `${side} ${n}\n`, insert: `${n}\n${side} after ${n}\n` })[
            step
          ],
      )
      .join('')
  const agrees = fc.property(edits, edits, (first, second) => {
    const files = {
      base: edited(Array(14).fill('keep')),
      ours: edited(first, 'our'),
      theirs: edited(second, 'their'),
    }
    folder.write(files)
    const { stdout, status } = folder.attempt(['merge-file', '-p', 'ours', 'base', 'theirs'])
    const { text, isClean } = merge(files.base, files.ours, files.theirs)
    // Git joins conflicts that are close together, so only a clean result is compared in full.
    expect([isClean, isClean && text]).toEqual([status === 0, status === 0 && stdout])
  })
  await fc.assert(agrees, { seed: 2, numRuns: 150 })
})

test('a long file of repeated lines merges with changes at both ends', () => {
  const lock = (first, last) =>
    Array.from(
      { length: 10_000 },
      (_, n) => `"p${n}": {\n  "v": ${n === 0 ? first : n === 9999 ? last : 1}\n},\n`,
    ).join('')
  expect(merge(lock(1, 1), lock(2, 1), lock(1, 3))).toEqual({ text: lock(2, 3), isClean: true })
})
