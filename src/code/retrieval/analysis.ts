import { release } from '../../fs/release'
import { cutIntoChunks, declarationsIn, type Chunk } from './chunks'
import { termsIn } from './scan'
import { tally, type Term } from './terms'

/** All that the index keeps of one file. It depends on the content alone, so it is stored by hash. */
export interface Analysis {
  chunks: (Chunk & { length: number })[]
  /** The sum of its chunks' lengths, in terms. */
  length: number
  /** The share of its lines that branch, loop or return. */
  logicShare: number
  publicNames: string[]
  /** Sorted. Each number packs a term (30 bits), a chunk (15) and its uses there (4). */
  postings: Float64Array
  /** One bit for each term, shared with others. It answers most searches for a term that the file lacks. */
  sieve: Uint8Array
}

const COUNT_BITS = 4
const COUNTS = 2 ** COUNT_BITS
const MAX_COUNT = COUNTS - 1
const CHUNKS = 2 ** 15
const TERMS = 2 ** 30
const TERM_UNIT = CHUNKS * COUNTS
/** A word in the name of what a chunk declares counts as this many more uses. */
const NAME_WEIGHT = 2
/** Beyond this average, a file is minified or data, and would match everything. */
const LONGEST_LINES = 400
const GUESSES = 2
const MAX_SIEVE_BYTES = 512
const COMMENT = /^\s*(\/\/|\/\*|\*|# )/
const LOGIC = /\b(if|for|while|switch|return|throw|raise|await)\b/

const sieveByte = ({ length }: Uint8Array, term: Term): number => (term >>> 3) & (length - 1)
const sieveBit = (term: Term): number => 1 << (term & 7)

export function analyse(text: string, isMarkdown: boolean): Analysis {
  const every = text.trimEnd().split('\n', CHUNKS * 4)
  const isReadable = text !== '' && (isMarkdown || text.length < 2000 + every.length * LONGEST_LINES)
  const lines = isReadable ? every : []
  const declarations = declarationsIn(lines, isMarkdown)
  const postings: number[] = []

  const chunks = cutIntoChunks(lines, declarations).map((chunk, index) => {
    const terms = termsIn(textOf(chunk, lines))
    const uses = tally(terms)
    for (const term of termsIn(chunk.symbols.join(' '))) uses.set(term, (uses.get(term) ?? 0) + NAME_WEIGHT)
    uses.forEach((all, term) => postings.push(term * TERM_UNIT + index * COUNTS + Math.min(all, MAX_COUNT)))
    return { fromLine: chunk.fromLine, toLine: chunk.toLine, symbols: chunk.symbols, length: terms.length }
  })

  return {
    chunks,
    length: chunks.reduce((sum, { length }) => sum + length, 0),
    logicShare: lines.filter((line) => !COMMENT.test(line) && LOGIC.test(line)).length / (lines.length || 1),
    publicNames: [...new Set(declarations.filter(({ isPublic }) => isPublic).map(({ name }) => name))],
    postings: sorted(postings),
    sieve: sieveOf(postings),
  }
}

/** The bits of positive floats are in the same order as they are, and whole numbers sort faster. */
const sorted = (postings: readonly number[]): Float64Array =>
  new Float64Array(new BigUint64Array(new Float64Array(postings).buffer).sort().buffer)

/** A byte or two for each posting, as a power of two. */
function sieveOf(postings: readonly number[]): Uint8Array {
  const sieve = new Uint8Array(Math.min(MAX_SIEVE_BYTES, 2 ** Math.ceil(Math.log2(postings.length + 1))))
  for (const posting of postings) {
    const term = Math.floor(posting / TERM_UNIT)
    sieve[sieveByte(sieve, term)]! |= sieveBit(term)
  }
  return sieve
}

/** Moves their arrays into one buffer: two of its own would cost a small file more than all the rest. */
export function shareBuffer(analyses: readonly Analysis[]): void {
  const size = analyses.reduce((sum, { postings, sieve }) => sum + postings.byteLength + sieve.length, 0)
  const buffer = new ArrayBuffer(size)
  let end = 0
  function moved<Values extends Float64Array | Uint8Array>(from: Values, to: Values): Values {
    to.set(from)
    release(from)
    end += to.byteLength
    return to
  }
  // Postings first, since they must start at a multiple of eight.
  for (const it of analyses)
    it.postings = moved(it.postings, new Float64Array(buffer, end, it.postings.length))
  for (const it of analyses) it.sieve = moved(it.sieve, new Uint8Array(buffer, end, it.sieve.length))
}

export const textOf = ({ fromLine, toLine }: Chunk, lines: readonly string[]): string =>
  lines.slice(fromLine - 1, toLine).join('\n')

/** Where in its postings a file's uses of a term start, or -1. */
export function findTerm({ postings, sieve }: Analysis, term: Term): number {
  if ((sieve[sieveByte(sieve, term)]! & sieveBit(term)) === 0) return -1
  const first = term * TERM_UNIT
  // Hashes are evenly spread, so a few guesses come close. A binary search would wait for memory many more times.
  const density = postings.length / (TERMS * TERM_UNIT)
  let at = Math.floor(first * density)
  for (let guess = 0; guess < GUESSES; guess++) {
    at = Math.max(0, Math.min(postings.length - 1, at + Math.trunc((first - postings[at]!) * density)))
  }
  while (at < postings.length && postings[at]! < first) at++
  while (at > 0 && postings[at - 1]! >= first) at--
  return at < postings.length && postings[at]! < first + TERM_UNIT ? at : -1
}

/** Calls back for each chunk that holds the term. */
export function forEachUse(
  analysis: Analysis,
  term: Term,
  visit: (chunk: number, count: number) => void,
): void {
  const { postings } = analysis
  const first = term * TERM_UNIT
  for (let at = findTerm(analysis, term); at >= 0 && at < postings.length; at++) {
    const use = postings[at]! - first
    if (use >= TERM_UNIT) return
    visit(use >>> COUNT_BITS, use & MAX_COUNT)
  }
}

/** Calls back for each term of a file, with how often it is used. */
export function forEachTerm({ postings }: Analysis, visit: (term: Term, count: number) => void): void {
  let count = 0
  for (let at = 0; at < postings.length; at++) {
    const term = Math.floor(postings[at]! / TERM_UNIT)
    count += (postings[at]! - term * TERM_UNIT) & MAX_COUNT
    if (at + 1 < postings.length && postings[at + 1]! < (term + 1) * TERM_UNIT) continue
    visit(term, count)
    count = 0
  }
}
