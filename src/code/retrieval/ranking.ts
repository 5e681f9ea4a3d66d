import { findTerm, forEachUse } from './analysis'
import type { IndexedFile, Role } from './corpus'
import type { Concept } from './query'
import type { Term } from './terms'

export interface Hit {
  file: IndexedFile
  chunk: number
  score: number
  /** The share of the query's weight that the chunk and its path hold. */
  coverage: number
}

export interface Ranking {
  /** Best first, one for each file. */
  hits: Hit[]
  /** How telling each term of the query is. */
  weights: Map<Term, number>
}

const K1 = 2
const B = 0.75
/** Beside a match in a file's text or in its best chunk, which weigh 1 each. */
const WEIGHT = { prose: 0.6, name: 1, folder: 0.4 }
/** What a concept that was not asked for is worth. */
const GUESS_SHARE = 0.4
const ROLE_WEIGHT: Record<Role, number> = { source: 1, docs: 0.7, test: 0.7, generated: 0.5 }
/** Reciprocal rank fusion's constant. It is low because only the first few places are ever read. */
const FUSION_K = 10

const saturate = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength))

const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5))

/** A file scores by BM25 as a whole, for its best chunk and for its prose, and then for its path. */
export function rank(files: readonly IndexedFile[], concepts: readonly Concept[]): Ranking {
  const firstChunk = new Uint32Array(files.length + 1)
  let length = 0
  let allProse = 0
  files.forEach(({ analysis }, at) => {
    firstChunk[at + 1] = firstChunk[at]! + analysis.chunks.length
    length += analysis.length
    allProse += analysis.proseLength
  })
  const chunkCount = firstChunk[files.length]!
  const [fileLength, chunkLength] = [length / files.length || 1, length / chunkCount || 1]
  const proseLength = allProse / files.length || 1

  const fileScores = new Tally(files.length)
  const chunkScores = new Tally(chunkCount)
  const covered = new Tally(chunkCount)
  const weights = new Map<Term, number>()
  const holding = holdersOf(
    concepts.flatMap(({ terms }) => [...terms.keys()]),
    files,
  )
  let askedWeight = 0

  for (const { terms, isAsked } of concepts) {
    const uses = Array.from(terms, ([term, share]) => ({ term, share, holders: holding.get(term)! }))
    const own = rarity(uses.find(({ share }) => share === 1)!.holders.length, files.length)
    if (isAsked) askedWeight += own
    for (const { term, share, holders } of uses) {
      // A rare synonym must not outweigh the common word that was asked for.
      const telling = Math.min(own, rarity(holders.length, files.length))
      // Everyday words of a question are rare in code, so at full weight they would drown its subject.
      const weight = share * (isAsked ? 1 : GUESS_SHARE) * Math.sqrt(telling)
      weights.set(term, Math.max(weight, weights.get(term) ?? 0))
      for (const at of holders) {
        const { analysis, nameTerms, folderTerms } = files[at]!
        let total = 0
        let totalInProse = 0
        forEachUse(analysis, term, (chunk, count, proseCount) => {
          total += count
          totalInProse += proseCount
          const relativeLength = analysis.chunks[chunk]!.length / chunkLength
          chunkScores.offer(firstChunk[at]! + chunk, weight * saturate(count, relativeLength))
          if (isAsked) covered.offer(firstChunk[at]! + chunk, share * telling)
        })
        const inPath = nameTerms.includes(term) ? WEIGHT.name : folderTerms.includes(term) ? WEIGHT.folder : 0
        const inText = saturate(total, analysis.length / fileLength)
        const inProse = WEIGHT.prose * saturate(totalInProse, analysis.proseLength / proseLength)
        fileScores.offer(at, weight * (inText + inProse + inPath))
      }
    }
    for (const tally of [fileScores, chunkScores, covered]) tally.settle()
  }

  const hits: Hit[] = []
  files.forEach((file, at) => {
    if (fileScores.sums[at] === 0 || file.analysis.chunks.length === 0) return
    let best = firstChunk[at]!
    for (let chunk = best; chunk < firstChunk[at + 1]!; chunk++) {
      if (chunkScores.sums[chunk]! > chunkScores.sums[best]!) best = chunk
    }
    const score = (fileScores.sums[at]! + chunkScores.sums[best]!) * ROLE_WEIGHT[file.role]
    hits.push({ file, chunk: best - firstChunk[at]!, score, coverage: covered.sums[best]! / askedWeight })
  })
  return { hits: hits.sort((a, b) => b.score - a.score), weights }
}

/** For each term, the positions of the files that have it in their text or path. */
export function holdersOf(terms: readonly Term[], files: readonly IndexedFile[]): Map<Term, number[]> {
  const distinct = [...new Set(terms)]
  const holders = new Map(distinct.map((term): [Term, number[]] => [term, []]))
  // File by file, so that each one's postings are fetched from memory once.
  files.forEach(({ analysis, nameTerms, folderTerms }, at) => {
    const add = (term: Term) => {
      const list = holders.get(term)
      if (list && list.at(-1) !== at) list.push(at)
    }
    for (const term of distinct) if (findTerm(analysis, term) >= 0) add(term)
    nameTerms.forEach(add)
    folderTerms.forEach(add)
  })
  return holders
}

/** One ranking from several whose scores cannot be compared. A file keeps the chunk of its best place. */
export function fuse(rankings: readonly (readonly Hit[])[]): Hit[] {
  const fused = new Map<string, Hit>()
  for (const hits of rankings) {
    hits.slice(0, 50).forEach((hit, place) => {
      const score = 1 / (FUSION_K + place)
      const other = fused.get(hit.file.path)
      const best = other && other.score >= score ? other : hit
      const coverage = Math.max(hit.coverage, other?.coverage ?? 0)
      fused.set(hit.file.path, { ...best, coverage, score: score + (other?.score ?? 0) })
    })
  }
  return [...fused.values()].sort((a, b) => b.score - a.score)
}

/** Sums, for each item, the best that any one term of each concept has offered. */
class Tally {
  readonly sums: Float32Array
  private readonly offers: Float32Array
  private offered: number[] = []

  constructor(size: number) {
    this.sums = new Float32Array(size)
    this.offers = new Float32Array(size)
  }

  offer(item: number, score: number): void {
    if (this.offers[item] === 0) this.offered.push(item)
    this.offers[item] = Math.max(this.offers[item]!, score)
  }

  settle(): void {
    for (const item of this.offered) {
      this.sums[item]! += this.offers[item]!
      this.offers[item] = 0
    }
    this.offered = []
  }
}
