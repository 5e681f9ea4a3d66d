import { SYNONYMS } from './synonyms'
import { identifiersIn, termOf, termsOf, wordsOf, type Term } from './terms'

/** One word of a query, and the terms that may stand for it, each with the share of a match that it earns. */
export interface Concept {
  /** How much of the query it is. A guess, such as two neighbours written as one word, is none of it. */
  isAsked: boolean
  terms: Map<Term, number>
}

const MAX_CONCEPTS = 48
const SYNONYM_SHARE = 0.75

const synonyms = new Map<Term, Term[]>()
for (const group of SYNONYMS) {
  const terms = group.split(' ').map(termOf)
  for (const term of terms) synonyms.set(term, [...(synonyms.get(term) ?? []), ...terms])
}

export function conceptsOf(query: string): Concept[] {
  const identifiers = identifiersIn(query.slice(0, 4000))
  const asked = new Set([...new Set(identifiers.flatMap(termsOf))].slice(0, MAX_CONCEPTS))
  const words = identifiers.slice(0, MAX_CONCEPTS).flatMap(wordsOf)
  const joined = new Set(
    words
      .slice(1)
      .map((word, at) => termOf(words[at] + word))
      .filter((term) => !asked.has(term)),
  )
  return [
    ...Array.from(asked, (term) => ({
      isAsked: true,
      terms: new Map([
        ...(synonyms.get(term) ?? []).map((other) => [other, SYNONYM_SHARE] as const),
        [term, 1],
      ]),
    })),
    ...Array.from(joined, (term) => ({ isAsked: false, terms: new Map([[term, 1]]) })),
  ]
}
