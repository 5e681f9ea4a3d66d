import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { analyse } from './analysis'
import { Holders } from './holders'
import { termsIn } from './scan'

const WORDS = ['alpha', 'beta', 'gamma', 'delta']
const word = fc.constantFrom(...WORDS)
const file = fc.tuple(word, fc.array(word, { maxLength: 8 })).map(([name, words]) => ({
  name,
  words,
  nameTerms: termsIn(name),
  folderTerms: [],
  analysis: analyse(words.join(' '), false),
}))

test('after any edits, a term leads to exactly the files that hold it', async () => {
  const edit = fc.tuple(fc.nat(30), fc.nat(2), fc.array(file, { maxLength: 2 }))
  const law = fc.property(
    fc.array(file, { minLength: 30, maxLength: 30 }),
    fc.array(edit),
    (first, edits) => {
      let holders = new Holders(first)
      for (const [at, removed, added] of edits) {
        holders = new Holders(holders.files.toSpliced(at, removed, ...added), holders)
        for (const sought of WORDS) {
          const found = holders.files.map(() => [])
          holders.forEach(termsIn(sought)[0], (place, ...use) => found[place].push(use))
          const expected = holders.files.map(({ name, words }) => {
            const count = words.filter((it) => it === sought).length
            return count > 0 || name === sought ? [[count, name === sought]] : []
          })
          expect(found).toEqual(expected)
        }
      }
    },
  )
  await fc.assert(law, { seed: 1 })
})
