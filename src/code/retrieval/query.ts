import type { Direction, Lexicon } from './lexicon'
import { SYNONYMS } from './synonyms'
import { identifiersIn, termOf, termsOf, wordsOf, type Term } from './terms'

/** A term that may stand for another, and the share of a use that it counts as. */
export interface StandIn {
  term: Term
  share: number
}

/** One word of a query. */
export interface Concept {
  term: Term
  /** A guess, such as two neighbours written as one word, was not asked for. */
  isAsked: boolean
  /** Up to 1, whatever the project. */
  importance: number
  synonyms: StandIn[]
  /** Words on the same subject, such as "cipher" for "encrypt". */
  related: StandIn[]
}

export interface Query {
  concepts: Concept[]
  direction: Direction
}

const MAX_CONCEPTS = 48
const SHARE = { synonym: 0.5, related: 0.6, guess: 0.4 }

const synonyms = new Map<Term, Set<Term>>()
for (const group of SYNONYMS) {
  const terms = group.split(' ').map(termOf)
  for (const term of terms) {
    synonyms.set(term, new Set([...(synonyms.get(term) ?? []), ...terms.filter((other) => other !== term)]))
  }
}

export function parseQuery(text: string, lexicon: Lexicon): Query {
  const identifiers = identifiersIn(text.slice(0, 4000))
  const asked = [...new Set(identifiers.flatMap(termsOf))].slice(0, MAX_CONCEPTS)
  const words = identifiers.slice(0, MAX_CONCEPTS).flatMap(wordsOf)
  const joined = new Set(words.slice(1).map((word, at) => termOf(words[at] + word)))
  const guessed = [...joined].filter((term) => !asked.includes(term))
  return {
    concepts: [
      ...asked.map((term) => conceptOf(term, lexicon)),
      ...guessed.map((term) => ({
        term,
        isAsked: false,
        importance: SHARE.guess,
        synonyms: [],
        related: [],
      })),
    ],
    direction: lexicon.directionOf((use) => asked.forEach((term) => use(term, 1))),
  }
}

const conceptOf = (term: Term, lexicon: Lexicon): Concept => ({
  term,
  isAsked: true,
  importance: lexicon.rarityInSpeech(term),
  synonyms: Array.from(synonyms.get(term) ?? [], (other) => ({ term: other, share: SHARE.synonym })),
  // Squared, since all but the closest are more often beside the point than not.
  related: lexicon
    .neighboursOf(term)
    .map((near) => ({ term: near.term, share: SHARE.related * near.similarity ** 2 })),
})
