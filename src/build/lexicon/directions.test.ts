import { expect, test } from 'vitest'
import { dot, normalized } from '../../code/retrieval/lexicon'
import { learnVectors } from './directions'
import { random } from './exercises'

test('a word of the questions ends nearest to the word that their answers have in its place', () => {
  const asked = Array.from({ length: 20 }, (_, term) => term)
  const inCode = (term) => term + asked.length
  function exercise() {
    const question = Array.from({ length: 3 }, () => Math.floor(random() * asked.length))
    return { question, answer: question.map(inCode) }
  }
  const batches = Array.from({ length: 100 }, () => Array.from({ length: 16 }, exercise))
  const weights = new Map([...asked, ...asked.map(inCode)].map((term) => [term, 1]))
  const directions = learnVectors(batches, weights, random).map(normalized)
  const nearest = asked.map((term) => {
    const similarities = directions.map((other, at) => (at === term ? -1 : dot(directions[term], other)))
    return similarities.indexOf(Math.max(...similarities))
  })
  expect(nearest).toEqual(asked.map(inCode))
})
