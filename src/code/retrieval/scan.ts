// Cutting each identifier out of a text, to look it up, would take most of the time of indexing. So the text is
// read as bytes, and only a run of letters that was not met lately becomes a string.
import { decodeText } from '../../fs/text'
import { identifiersIn, termsOf, type Term } from './terms'

const SLOTS = 2 ** 17
/** Any byte beyond ASCII may be part of a letter. */
const IS_LETTER = new Uint8Array(256).map((_, byte) =>
  Number(/[\w\x80-\xff]/.test(String.fromCharCode(byte))),
)

const encoder = new TextEncoder()
const scratch = new Uint8Array(2 ** 16)
/** One hash of a run picks its slot, and another says whether the terms there are its own. */
const checks = new Int32Array(SLOTS)
const remembered = Array<Term[] | undefined>(SLOTS)

function bytesOf(text: string): Uint8Array {
  const { read, written } = encoder.encodeInto(text, scratch)
  return read === text.length ? scratch.subarray(0, written) : encoder.encode(text)
}

/** The terms of each identifier in a text, in order. */
export function termsIn(text: string): Term[] {
  const bytes = bytesOf(text)
  const all: Term[] = []
  for (let at = 0; at < bytes.length; at++) {
    const start = at
    let hash = 0
    let check = 1
    for (; at < bytes.length && IS_LETTER[bytes[at]!] === 1; at++) {
      hash = Math.imul(hash ^ bytes[at]!, 0x9e3779b1)
      check = Math.imul(check ^ bytes[at]!, 0x01000193)
    }
    if (at - start < 2) continue
    const slot = (hash >>> 15) & (SLOTS - 1)
    let terms = remembered[slot]
    if (!terms || checks[slot] !== check) {
      terms = remembered[slot] = identifiersIn(decodeText(bytes.subarray(start, at)))
        .flatMap(termsOf)
        .slice()
      checks[slot] = check
    }
    for (let index = 0; index < terms.length; index++) all.push(terms[index]!)
  }
  return all
}
