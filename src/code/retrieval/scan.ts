// Cutting each identifier out of a text, to look it up, would take most of the time of indexing. So runs of letters
// are hashed where they stand, and only one that was not met lately becomes a string.
import { identifiersIn, termsOf, type Term } from './terms'

const SLOTS = 2 ** 17
const IS_ASCII_LETTER = new Uint8Array(128).map((_, code) => Number(/\w/.test(String.fromCharCode(code))))

/** Anything beyond ASCII may be a letter. */
const isLetter = (code: number): boolean => code > 127 || IS_ASCII_LETTER[code] === 1

/** One hash of a run picks its slot, and another says whether the terms there are its own. */
const checks = new Int32Array(SLOTS)
const remembered = Array<Term[] | undefined>(SLOTS)

/** The terms of each identifier in a text, in order. */
export function termsIn(text: string): Term[] {
  const all: Term[] = []
  for (let at = 0; at < text.length; at++) {
    const start = at
    let hash = 0
    let check = 1
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at)
      if (!isLetter(code)) break
      hash = Math.imul(hash ^ code, 0x9e3779b1)
      check = Math.imul(check ^ code, 0x01000193)
    }
    if (at === start) continue
    const slot = (hash >>> 15) & (SLOTS - 1)
    let terms = remembered[slot]
    if (!terms || checks[slot] !== check) {
      terms = remembered[slot] = identifiersIn(text.slice(start, at)).flatMap(termsOf).slice()
      checks[slot] = check
    }
    for (let index = 0; index < terms.length; index++) all.push(terms[index]!)
  }
  return all
}
