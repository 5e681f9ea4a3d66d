import type { Term } from './terms'

export const DIMENSIONS = 128
export const NEIGHBOURS = 32
/** A byte that holds a share, from 0 to 1, holds it times this. */
export const WHOLE = 127

/** Of length 1, or all zeros. Texts on the same subject point the same way. */
export type Direction = Float32Array

const BYTES_PER_WORD = 4 + 2 * NEIGHBOURS + 2 + DIMENSIONS

export const lexiconSize = (words: number): number => words * BYTES_PER_WORD

/** The tables of `lexicon.bin`, which `npm run lexicon` writes. Each has a row for each word. */
export function tablesOf(buffer: ArrayBuffer) {
  const words = buffer.byteLength / BYTES_PER_WORD
  if (!Number.isInteger(words) || words === 0) throw new Error('The lexicon for code search is damaged.')
  const terms = new Uint32Array(buffer, 0, words)
  const neighbours = new Uint16Array(buffer, terms.byteLength, words * NEIGHBOURS)
  const bytes = new Int8Array(buffer, terms.byteLength + neighbours.byteLength)
  return {
    terms,
    /** The rows of the words that are nearest in meaning. */
    neighbours,
    /** How much a word says of a text's subject. Low for one such as "value". */
    weights: bytes.subarray(0, words),
    /** Low for a word that is everywhere in speech, such as "keep". */
    rarityInSpeech: bytes.subarray(words, 2 * words),
    directions: bytes.subarray(2 * words),
  }
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!
  return sum
}

export function addScaled(sum: Float32Array, factor: number, vector: Float32Array): void {
  for (let at = 0; at < DIMENSIONS; at++) sum[at]! += factor * vector[at]!
}

export const lengthOf = (vector: Float32Array): number => Math.sqrt(dot(vector, vector))

export function normalized(vector: Float32Array): Direction {
  const length = lengthOf(vector) || 1
  const direction = vector.slice()
  for (let at = 0; at < direction.length; at++) direction[at]! /= length
  return direction
}

/** What the words of software mean, as learnt from comments and the code that they explain. */
export class Lexicon {
  private readonly tables: ReturnType<typeof tablesOf>
  private readonly rows = new Map<Term, number>()

  constructor(buffer: ArrayBuffer) {
    this.tables = tablesOf(buffer)
    this.tables.terms.forEach((term, row) => this.rows.set(term, row))
  }

  rarityInSpeech(term: Term): number {
    const row = this.rows.get(term)
    return row === undefined ? 1 : this.tables.rarityInSpeech[row]! / WHOLE
  }

  neighboursOf(term: Term): { term: Term; similarity: number }[] {
    const row = this.rows.get(term)
    if (row === undefined) return []
    const { terms, neighbours, directions } = this.tables
    const directionAt = (at: number) => directions.subarray(at * DIMENSIONS, (at + 1) * DIMENSIONS)
    return Array.from(neighbours.subarray(row * NEIGHBOURS, (row + 1) * NEIGHBOURS), (other) => ({
      term: terms[other]!,
      similarity: dot(directionAt(row), directionAt(other)) / WHOLE ** 2,
    }))
  }

  /** What a text is about. `text` calls back with each of its terms, and how often it is used. */
  directionOf(text: (use: (term: Term, count: number) => void) => void): Direction {
    const sum = new Float32Array(DIMENSIONS)
    text((term, count) => this.add(sum, term, count))
    return normalized(sum)
  }

  private add(sum: Float32Array, term: Term, count: number): void {
    const row = this.rows.get(term)
    if (row === undefined) return
    const { weights, directions } = this.tables
    const weight = Math.sqrt(count) * weights[row]!
    const start = row * DIMENSIONS
    for (let at = 0; at < DIMENSIONS; at++) sum[at]! += weight * directions[start + at]!
  }
}
