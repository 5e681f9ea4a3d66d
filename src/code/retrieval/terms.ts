import { stemmer } from 'stemmer'

/** A word's stem, as a 30-bit hash. The index holds no words, so a file's part of it stands alone. */
export type Term = number

const IDENTIFIER = /[\w\u00c0-\u1fff]{2,80}|[\u3040-\u9fff\uac00-\ud7af]/g
const WORD = /\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+|\d+/gu
const MAX_REMEMBERED = 300_000

const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before but by can const could did do does each either
  else for from had has have how if in into is it its let me my of on or our out please return should so such
  than that the their them then there these they this those to up us var was we were what when where whether
  which while who why will with would you your`.split(/\s+/),
)

const remembered = new Map<string, readonly Term[]>()

export const identifiersIn = (text: string): string[] => text.match(IDENTIFIER) ?? []

/** `parseHTTPHeaders` and `parse_http_headers` both give parse, http, header and the three as one word. */
export function termsOf(identifier: string): readonly Term[] {
  let terms = remembered.get(identifier)
  if (terms) return terms
  const words = wordsOf(identifier)
  terms = [...words.filter(isTelling), ...(words.length > 1 ? [words.join('')] : [])].map(termOf)
  if (remembered.size === MAX_REMEMBERED) remembered.clear()
  remembered.set(identifier, terms)
  return terms
}

export const termsIn = (text: string): Term[] => identifiersIn(text).flatMap(termsOf)

/** In lower case and without accents. */
export function wordsOf(identifier: string): string[] {
  const bare = identifier.normalize('NFD').replace(/\p{M}/gu, '').normalize()
  return (bare.match(WORD) ?? []).map((word) => word.toLowerCase())
}

const isTelling = (word: string): boolean => !STOP_WORDS.has(word) && !/^[a-z\d]$/.test(word)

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
