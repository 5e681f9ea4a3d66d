import { countOf, forEachUse } from './analysis'
import type { IndexedFile } from './corpus'
import type { Concept, StandIn } from './query'
import type { Term } from './terms'

/** A word of the query, as it is used in one project. */
interface Word extends Concept {
  /** How few files have it. */
  rarity: number
  weight: number
  /** The word itself, its synonyms and its related words. */
  forms: StandIn[]
}

const K1 = 2.5
/** Above the usual 0.75, since a long file holds most words of any question by chance. */
const B = 0.95
/** Beside a match in a file's whole text, which weighs 1. */
const WEIGHT = { chunk: 0.8, path: 0.6 }

const saturate = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength))

const isInPath = ({ nameTerms, folderTerms }: IndexedFile, term: Term): boolean =>
  nameTerms.includes(term) || folderTerms.includes(term)

/** Many uses of a stand-in do not prove that it is meant in the sense asked for, so they add less and less. */
const usesBy = (share: number, count: number): number => (share === 1 ? count : share * Math.sqrt(count))

/** BM25 for one query over one project, in which a word's stand-ins count as parts of a use of it. */
export class Keywords {
  /** For each file, a score that is cheap to get: it looks at no chunk and no related word. */
  readonly roughScores: Float32Array
  private readonly words: Word[]
  private readonly meanLength: { file: number; chunk: number }

  constructor(files: readonly IndexedFile[], concepts: readonly Concept[]) {
    const length = files.reduce((sum, { analysis }) => sum + analysis.length, 0)
    const chunks = files.reduce((sum, { analysis }) => sum + analysis.chunks.length, 0)
    this.meanLength = { file: length / files.length || 1, chunk: length / chunks || 1 }

    const found = concepts.map(() => ({ holders: 0, scores: new Float32Array(files.length) }))
    // File by file, so that each one's postings are fetched from memory once.
    files.forEach((file, at) => {
      for (let index = 0; index < concepts.length; index++) {
        const { term, synonyms } = concepts[index]!
        const inPath = isInPath(file, term)
        let uses = countOf(file.analysis, term)
        if (uses > 0 || inPath) found[index]!.holders++
        for (const synonym of synonyms) uses += usesBy(synonym.share, countOf(file.analysis, synonym.term))
        if (uses > 0 || inPath) found[index]!.scores[at] = this.scoreAsWhole(file, uses, inPath)
      }
    })

    // Scores then have about the same range for a long query as for a short one.
    const scale = 1 / Math.sqrt(concepts.filter(({ isAsked }) => isAsked).length || 1)
    this.roughScores = new Float32Array(files.length)
    this.words = concepts.map((concept, index) => {
      const { holders, scores } = found[index]!
      const rarity = Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5))
      // Everyday words of a question are rare in code, so at full weight they would drown its subject.
      const weight = scale * concept.importance * Math.sqrt(rarity)
      for (let at = 0; at < files.length; at++) this.roughScores[at]! += weight * scores[at]!
      const forms = [{ term: concept.term, share: 1 }, ...concept.synonyms, ...concept.related]
      return { ...concept, rarity, weight, forms }
    })
  }

  /** For the file as a whole, its path and its best chunk. */
  match(file: IndexedFile): { score: number; chunk: number } {
    const { analysis } = file
    const chunkScores = new Float32Array(analysis.chunks.length)
    const chunkUses = new Float32Array(analysis.chunks.length)
    let score = 0
    for (const { term, weight, forms } of this.words) {
      let uses = 0
      for (const form of forms) {
        const total = countOf(analysis, form.term)
        if (total === 0) continue
        uses += usesBy(form.share, total)
        forEachUse(analysis, form.term, (chunk, count) => (chunkUses[chunk]! += usesBy(form.share, count)))
      }
      score += weight * this.scoreAsWhole(file, uses, isInPath(file, term))
      if (uses === 0) continue
      analysis.chunks.forEach(({ length }, at) => {
        chunkScores[at]! += weight * saturate(chunkUses[at]!, length / this.meanLength.chunk)
      })
      chunkUses.fill(0)
    }
    const best = chunkScores.reduce((a, b) => Math.max(a, b), 0)
    return { score: score + WEIGHT.chunk * best, chunk: chunkScores.indexOf(best) }
  }

  /** The share of the query that a chunk holds, in its own words or their synonyms. */
  coverage({ analysis }: IndexedFile, chunk: number): number {
    const isHeld = ({ term }: { term: Term }) => {
      let isFound = false
      forEachUse(analysis, term, (at) => (isFound ||= at === chunk))
      return isFound
    }
    const total = (words: Word[]) => words.reduce((sum, { rarity }) => sum + rarity, 0)
    const asked = this.words.filter(({ isAsked }) => isAsked)
    return total(asked.filter((word) => isHeld(word) || word.synonyms.some(isHeld))) / (total(asked) || 1)
  }

  /** How much a line gains by holding each term. */
  weights(): Map<Term, number> {
    const weights = new Map<Term, number>()
    for (const { forms, weight } of this.words) {
      for (const { term, share } of forms) weights.set(term, Math.max(weight * share, weights.get(term) ?? 0))
    }
    return weights
  }

  private scoreAsWhole({ analysis }: IndexedFile, uses: number, inPath: boolean): number {
    return saturate(uses, analysis.length / this.meanLength.file) + (inPath ? WEIGHT.path : 0)
  }
}
