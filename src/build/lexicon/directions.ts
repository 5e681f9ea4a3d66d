// A text's vector is the sum of its words'. They are moved until each question lies nearer to its own answer than
// to the others in its batch: gradient descent on the softmax of their cosines, with an AdaGrad step for each word.
import { addScaled, DIMENSIONS, dot, lengthOf, normalized } from '../../code/retrieval/lexicon'
import { tally, type Term } from '../../code/retrieval/terms'

export interface Exercise {
  question: Term[]
  answer: Term[]
}

interface Word {
  vector: Float32Array
  gradient: Float32Array
  /** The sum of its gradients' mean squares. The more it has moved, the smaller its steps. */
  travel: number
}

/** Multiplies the cosines. Higher would attend only to the nearest wrong answer. */
const SHARPNESS = 12
const STEP = 0.02
const FIRST_TRAVEL = 1e-3
const FIRST_SPREAD = 0.07

/** A vector for each term of `weights`, in order. Its length says how telling it is; `weights` are first guesses. */
export function learnVectors(
  batches: Iterable<Exercise[]>,
  weights: ReadonlyMap<Term, number>,
  random: () => number,
): Float32Array[] {
  const words = new Map<Term, Word>()
  for (const term of weights.keys()) {
    const vector = Float32Array.from({ length: DIMENSIONS }, () => FIRST_SPREAD * (random() - 0.5))
    words.set(term, { vector, gradient: new Float32Array(DIMENSIONS), travel: FIRST_TRAVEL })
  }

  function textOf(terms: readonly Term[]) {
    const parts = [...tally(terms)]
      .filter(([term]) => words.has(term))
      .map(([term, count]) => ({ word: words.get(term)!, weight: Math.sqrt(count) * weights.get(term)! }))
    const sum = new Float32Array(DIMENSIONS)
    for (const { word, weight } of parts) addScaled(sum, weight, word.vector)
    return {
      parts,
      length: lengthOf(sum),
      direction: normalized(sum),
      gradient: new Float32Array(DIMENSIONS),
    }
  }

  for (const batch of batches) {
    const questions = batch.map(({ question }) => textOf(question))
    const answers = batch.map(({ answer }) => textOf(answer))
    questions.forEach((question, own) => {
      const odds = answers.map(({ direction }) => Math.exp(SHARPNESS * dot(question.direction, direction)))
      const total = odds.reduce((sum, it) => sum + it)
      answers.forEach((answer, at) => {
        const error = odds[at]! / total - (at === own ? 1 : 0)
        addScaled(question.gradient, error, answer.direction)
        addScaled(answer.gradient, error, question.direction)
      })
    })

    const moved = new Set<Word>()
    for (const { parts, length, direction, gradient } of [...questions, ...answers]) {
      // Only turning a text changes its cosines.
      addScaled(gradient, -dot(gradient, direction), direction)
      for (const { word, weight } of parts) {
        addScaled(word.gradient, weight / Math.max(length, FIRST_SPREAD), gradient)
        moved.add(word)
      }
    }
    for (const word of moved) {
      word.travel += dot(word.gradient, word.gradient) / DIMENSIONS
      addScaled(word.vector, -STEP / Math.sqrt(word.travel), word.gradient)
      word.gradient.fill(0)
    }
  }
  return Array.from(words, ([term, { vector }]) => vector.map((value) => value * weights.get(term)!))
}
