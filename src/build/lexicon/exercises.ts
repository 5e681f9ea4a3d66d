import type { Term } from '../../code/retrieval/terms'
import type { Exercise } from './directions'
import type { Explanation } from './explanations'

const ROUNDS = 4
const BATCH = 256
/** Neighbours in a file stay together, since they are the hardest to tell apart. */
const NEIGHBOURS_KEPT = 8
const TITLE_WEIGHT = 3
const CHANCE = { details: 0.5, hiddenWord: 0.5, askedWord: 0.3 }

let seed = 1
/** The same numbers on every run, so that the lexicon can be reproduced. */
export const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647

function shuffled<Item>(items: readonly Item[]): Item[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item)
}

const groupsOf = <Item>(size: number, items: readonly Item[]): Item[][] =>
  Array.from({ length: Math.floor(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size))

/** Some of the sentence's words are hidden from the code, or matching those would be all that is learnt. */
function findTheCode({ sentence, details, title, body }: Explanation): Exercise {
  const question = [...new Set(sentence)]
  const hidden = question.filter(() => random() < CHANCE.hiddenWord)
  const answer = Array<Term[]>(TITLE_WEIGHT)
    .fill(title)
    .flat()
    .concat(body, random() < CHANCE.details ? details : [])
  return { question, answer: answer.filter((term) => !hidden.includes(term)) }
}

/** Teaches which words share a subject. */
function findTheRest({ sentence, details, title }: Explanation): Exercise {
  const words = new Set([...sentence, ...details, ...title])
  const { question = [], answer = [] } = Object.groupBy(words, () =>
    random() < CHANCE.askedWord ? 'question' : 'answer',
  )
  return { question, answer }
}

const findTheWord = ({ sentence, title }: Explanation): Exercise => ({ question: sentence, answer: title })

/** Each batch is of one kind, so that an answer cannot be told by its style. */
export function* batchesOf(code: Explanation[], definitions: Explanation[]): Generator<Exercise[]> {
  const kinds = [
    { exerciseOf: findTheCode, runs: groupsOf(NEIGHBOURS_KEPT, code) },
    { exerciseOf: findTheRest, runs: groupsOf(1, code) },
    { exerciseOf: findTheWord, runs: groupsOf(1, definitions) },
  ]
  for (let round = 0; round < ROUNDS; round++) {
    const batches = kinds.flatMap(({ exerciseOf, runs }) =>
      groupsOf(BATCH, shuffled(runs).flat()).map((batch) => ({ batch, exerciseOf })),
    )
    for (const { batch, exerciseOf } of shuffled(batches)) yield batch.map(exerciseOf)
  }
}
