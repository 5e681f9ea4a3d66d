import { stemmer } from 'stemmer'

/** A word's stem, as a 30-bit hash. The index holds no words, so a file's part of it stands alone. */
export type Term = number

const IDENTIFIER = /[\w\u00c0-\u1fff]{2,80}|[\u3040-\u9fff\uac00-\ud7af]/g
const WORD = /\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+|\d+/gu
const ASCII = /^\w*$/
const MAX_REMEMBERED = 300_000

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before but by can const could did do does each either
  else for from had has have how if in into is it its let me my of on or our out please return should so such
  than that the their them then there these they this those to up us var was we were what when where whether
  which while who why will with would you your`.split(/\s+/),
)

export const identifiersIn = (text: string): string[] => text.match(IDENTIFIER) ?? []

/** `parseHTTPHeaders` and `parse_http_headers` both give parse, http, header and the three as one word. */
export function termsOf(identifier: string): Term[] {
  const words = wordsOf(identifier)
  const terms = words.filter(isTelling).map(termOf)
  return words.length > 1 ? terms.concat(termOf(words.join(''))) : terms
}

/** In lower case and without accents. */
export function wordsOf(identifier: string): string[] {
  const bare = ASCII.test(identifier)
    ? identifier
    : identifier.normalize('NFD').replace(/\p{M}/gu, '').normalize()
  return (bare.match(WORD) ?? []).map((word) => word.toLowerCase())
}

const isTelling = (word: string): boolean => (word.length > 1 || !ASCII.test(word)) && !STOP_WORDS.has(word)

const stems = new Map<string, Term>()

export function termOf(word: string): Term {
  let term = stems.get(word)
  if (term !== undefined) return term
  const stem = stemmer(word.replace(/is(e[drs]?|ing|ation)$/, 'iz$1'))
  // FNV-1a.
  term = 0x811c9dc5
  for (let at = 0; at < stem.length; at++) term = Math.imul(term ^ stem.charCodeAt(at), 0x01000193)
  if (stems.size === MAX_REMEMBERED) stems.clear()
  stems.set(word, term >>> 2)
  return term >>> 2
}

export function tally(terms: readonly Term[]): Map<Term, number> {
  const counts = new Map<Term, number>()
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1)
  return counts
}
