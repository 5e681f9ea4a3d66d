import { forEachUse } from './analysis'
import type { IndexedFile } from './corpus'
import type { Holders } from './holders'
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
/** A word in the path counts as so many uses. As they saturate, it adds most where the text lacks the word. */
const USES_IN_PATH = 6

/** As if the text were of the usual length. */
const scaled = (uses: number, relativeLength: number): number => uses / (1 - B + B * relativeLength)

const saturate = (uses: number): number => (uses * (K1 + 1)) / (uses + K1)

/** Many uses of a stand-in do not prove that it is meant in the sense asked for, so they add less and less. */
const usesBy = (share: number, count: number): number => (share === 1 ? count : share * Math.sqrt(count))

/** Notes each file's uses of a word, and its best form in the path. Says how many files have the word itself. */
function gather(
  holders: Holders,
  forms: readonly StandIn[],
  inText: Float32Array,
  inPath: Float32Array,
): number {
  let spread = 0
  let share = 1
  function note(at: number, count: number, isInPath: boolean): void {
    if (share === 1) spread++
    inText[at]! += usesBy(share, count)
    if (isInPath && share > inPath[at]!) inPath[at] = share
  }
  for (const form of forms) {
    share = form.share
    holders.forEach(form.term, note)
  }
  return spread
}

/** BM25 for one query over one project, in which a word's stand-ins count as parts of a use of it. */
export class Keywords {
  /** For each file, by its text and its path. */
  readonly scores: Float32Array
  private readonly words: Word[]
  private readonly meanChunkLength: number

  constructor(holders: Holders, concepts: readonly Concept[]) {
    const { files } = holders
    const length = files.reduce((sum, { analysis }) => sum + analysis.length, 0)
    const chunks = files.reduce((sum, { analysis }) => sum + analysis.chunks.length, 0)
    this.meanChunkLength = length / chunks || 1
    const perUse = files.map(({ analysis }) => scaled(1, analysis.length / (length / files.length || 1)))

    // Scores then have about the same range for a long query as for a short one.
    const scale = 1 / Math.sqrt(concepts.filter(({ isAsked }) => isAsked).length || 1)
    const scores = (this.scores = new Float32Array(files.length))
    const inText = new Float32Array(files.length)
    const inPath = new Float32Array(files.length)
    this.words = concepts.map((concept) => {
      const forms = [{ term: concept.term, share: 1 }, ...concept.synonyms, ...concept.related]
      const spread = gather(holders, forms, inText.fill(0), inPath.fill(0))
      const rarity = Math.log(1 + (files.length - spread + 0.5) / (spread + 0.5))
      // Everyday words of a question are rare in code, so at full weight they would drown its subject.
      const weight = scale * concept.importance * Math.sqrt(rarity)
      for (let at = 0; at < scores.length; at++)
        scores[at]! += weight * saturate(perUse[at]! * inText[at]! + USES_IN_PATH * inPath[at]!)
      return { ...concept, rarity, weight, forms }
    })
  }

  bestChunk({ analysis }: IndexedFile): { chunk: number; score: number } {
    const scores = new Float32Array(analysis.chunks.length)
    const uses = new Float32Array(analysis.chunks.length)
    for (const { weight, forms } of this.words) {
      let share = 0
      const add = (chunk: number, count: number) => void (uses[chunk]! += usesBy(share, count))
      for (const form of forms) {
        share = form.share
        forEachUse(analysis, form.term, add)
      }
      analysis.chunks.forEach(({ length }, at) => {
        scores[at]! += weight * saturate(scaled(uses[at]!, length / this.meanChunkLength))
      })
      uses.fill(0)
    }
    const score = scores.reduce((a, b) => Math.max(a, b), 0)
    return { chunk: scores.indexOf(score), score }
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
}
