import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { dot } from '../../code/retrieval/lexicon'
import { learnDirections } from './directions'

test("a word's nearest is one that is used on the same subject", async () => {
  const [subjects, wordsEach] = [50, 6]
  const subjectOf = (word) => Math.floor(word / wordsEach)
  const picks = await fc.sample(fc.array(fc.noBias(fc.nat(wordsEach - 1)), { minLength: 5 }), {
    numRuns: 2000,
    seed: 7,
  })
  const texts = picks.map((text, at) => text.map((word) => (at % subjects) * wordsEach + word))
  const directions = learnDirections(texts, subjects * wordsEach)
  const nearest = directions.map((own) => {
    const similarities = directions.map((other) => (other === own ? -1 : dot(own, other)))
    return similarities.indexOf(Math.max(...similarities))
  })
  expect(nearest.map(subjectOf)).toEqual(directions.map((_, word) => subjectOf(word)))
})
