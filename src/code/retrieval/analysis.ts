import { cutIntoChunks, declarationsIn, type Chunk } from './chunks'
import { identifiersIn, termsIn, termsOf, type Term } from './terms'

/** All that the index keeps of one file. It depends on the content alone, so it is stored by hash. */
export interface Analysis {
  chunks: (Chunk & { length: number })[]
  /** The sum of its chunks' lengths, in terms. */
  length: number
  /** How many of those are in prose. */
  proseLength: number
  publicNames: string[]
  /** Sorted. Each number packs a term (30 bits), a chunk (15), and its uses there in prose (4) and in all (4). */
  postings: Float64Array
  /** One bit for each term, shared with others. It answers most searches for a term that the file lacks. */
  sieve: Uint8Array
}

const MAX_COUNT = 15
const COUNTS = 2 ** 8
const CHUNKS = 2 ** 15
const TERM_UNIT = CHUNKS * COUNTS
/** A word in the name of what a chunk declares counts as this many more uses. */
const NAME_WEIGHT = 2
/** Beyond this average, a file is minified or data, and would match everything. */
const LONGEST_LINES = 400
const SIEVE_BYTES = 512
/** A comment, or four words in a row, as in a message or a docstring. */
const PROSE = /^\s*(\/\/|\/\*|\*|# )|[a-z] [a-z]+ [a-z]+ [a-z]/

const sieveByte = (term: Term): number => (term >>> 3) % SIEVE_BYTES
const sieveBit = (term: Term): number => 1 << (term & 7)

export function analyse(text: string, isMarkdown: boolean): Analysis {
  const every = text.trimEnd().split('\n', CHUNKS * 4)
  const isReadable = text !== '' && (isMarkdown || text.length < 2000 + every.length * LONGEST_LINES)
  const lines = isReadable ? every : []
  const declarations = declarationsIn(lines, isMarkdown)
  const postings: number[] = []
  const sieve = new Uint8Array(SIEVE_BYTES)
  let proseLength = 0

  const chunks = cutIntoChunks(lines, declarations).map((chunk, index) => {
    const uses = new Map<Term, { all: number; prose: number }>()
    const usesOf = (term: Term) => uses.get(term) ?? uses.set(term, { all: 0, prose: 0 }).get(term)!
    let length = 0
    for (const line of lines.slice(chunk.fromLine - 1, chunk.toLine)) {
      const prose = PROSE.test(line) ? 1 : 0
      for (const identifier of identifiersIn(line)) {
        for (const term of termsOf(identifier)) {
          const counts = usesOf(term)
          counts.all++
          counts.prose += prose
          length++
          proseLength += prose
        }
      }
    }
    for (const term of termsIn(chunk.symbols.join(' '))) usesOf(term).all += NAME_WEIGHT
    uses.forEach(({ all, prose }, term) => {
      const counts = (Math.min(prose, MAX_COUNT) << 4) | Math.min(all, MAX_COUNT)
      postings.push(term * TERM_UNIT + index * COUNTS + counts)
      sieve[sieveByte(term)]! |= sieveBit(term)
    })
    return { ...chunk, length }
  })

  return {
    chunks,
    length: chunks.reduce((sum, { length }) => sum + length, 0),
    proseLength,
    publicNames: [...new Set(declarations.filter(({ isPublic }) => isPublic).map(({ name }) => name))],
    postings: new Float64Array(postings).sort(),
    sieve,
  }
}

export const textOf = ({ fromLine, toLine }: Chunk, lines: readonly string[]): string =>
  lines.slice(fromLine - 1, toLine).join('\n')

/** Where in its postings a file's uses of a term start, or -1. */
export function findTerm({ postings, sieve }: Analysis, term: Term): number {
  if ((sieve[sieveByte(term)]! & sieveBit(term)) === 0) return -1
  const first = term * TERM_UNIT
  let low = 0
  for (let high = postings.length; low < high;) {
    const middle = (low + high) >>> 1
    if (postings[middle]! < first) low = middle + 1
    else high = middle
  }
  return low < postings.length && postings[low]! < first + TERM_UNIT ? low : -1
}

/** Calls back for each chunk that holds the term. */
export function forEachUse(
  analysis: Analysis,
  term: Term,
  visit: (chunk: number, count: number, proseCount: number) => void,
): void {
  const { postings } = analysis
  const first = term * TERM_UNIT
  for (let at = findTerm(analysis, term); at >= 0 && at < postings.length; at++) {
    const use = postings[at]! - first
    if (use >= TERM_UNIT) return
    visit(use >>> 8, use & MAX_COUNT, (use >>> 4) & MAX_COUNT)
  }
}
