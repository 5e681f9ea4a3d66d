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
const COMMENT = /^\s*(\/\/|\/\*|\*|# )/
const LOGIC = /\b(if|for|while|switch|return|throw|raise|await)\b/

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
  }
}

/** The bits of positive floats are in the same order as they are, and whole numbers sort faster. */
const sorted = (postings: readonly number[]): Float64Array =>
  new Float64Array(new BigUint64Array(new Float64Array(postings).buffer).sort().buffer)

/** Moves their postings into one buffer: one of its own would cost a small file more than all the rest. */
export function shareBuffer(analyses: readonly Analysis[]): void {
  const all = new Float64Array(analyses.reduce((sum, { postings }) => sum + postings.length, 0))
  let end = 0
  for (const analysis of analyses) {
    const own = analysis.postings
    all.set(own, end)
    analysis.postings = all.subarray(end, (end += own.length))
    release(own)
  }
}

export const textOf = ({ fromLine, toLine }: Chunk, lines: readonly string[]): string =>
  lines.slice(fromLine - 1, toLine).join('\n')

/** Where in its postings a file's uses of a term start, or -1. */
export function findTerm({ postings }: Analysis, term: Term): number {
  if (postings.length === 0) return -1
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
