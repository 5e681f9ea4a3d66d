import { countOf, forEachUse, type Analysis } from './analysis'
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
/** A word in the path counts as so many uses. As they saturate, it adds most where the text lacks the word. */
const USES_IN_PATH = 6
/** A longer query finds its files by its own words, and its synonyms would take twice as long to look for. */
const FEW_CONCEPTS = 7

/** As if the text were of the usual length. */
const scaled = (uses: number, relativeLength: number): number => uses / (1 - B + B * relativeLength)

const saturate = (uses: number): number => (uses * (K1 + 1)) / (uses + K1)

/** Many uses of a stand-in do not prove that it is meant in the sense asked for, so they add less and less. */
const usesBy = (share: number, count: number): number => (share === 1 ? count : share * Math.sqrt(count))

function usesOf(forms: readonly StandIn[], analysis: Analysis): number {
  let uses = 0
  for (let at = 0; at < forms.length; at++)
    uses += usesBy(forms[at]!.share, countOf(analysis, forms[at]!.term))
  return uses
}

/** BM25 for one query over one project, in which a word's stand-ins count as parts of a use of it. */
export class Keywords {
  /** For each file, a score that is cheap to get: it looks at no chunk, and for few stand-ins outside the path. */
  readonly roughScores: Float32Array
  private readonly words: Word[]
  /** For each term, the words that it is a form of. */
  private readonly senses: Map<Term, (StandIn & { word: number })[]>
  private readonly pathShares: Float32Array
  private readonly meanLength: { file: number; chunk: number }

  constructor(files: readonly IndexedFile[], concepts: readonly Concept[]) {
    const length = files.reduce((sum, { analysis }) => sum + analysis.length, 0)
    const chunks = files.reduce((sum, { analysis }) => sum + analysis.chunks.length, 0)
    this.meanLength = { file: length / files.length || 1, chunk: length / chunks || 1 }

    const forms = concepts.map(({ term, synonyms, related }) => [{ term, share: 1 }, ...synonyms, ...related])
    const senses = forms.flatMap((own, word) => own.map(({ term, share }) => ({ term, share, word })))
    this.senses = Map.groupBy(senses, ({ term }) => term)
    this.pathShares = new Float32Array(concepts.length)

    const found = concepts.map(({ term, synonyms }) => ({
      term,
      synonyms: concepts.length <= FEW_CONCEPTS ? synonyms : [],
      holders: 0,
      scores: new Float32Array(files.length),
    }))
    // File by file, so that each one's postings are fetched from memory once.
    files.forEach((file, at) => {
      const inPath = this.sharesInPath(file)
      for (let index = 0; index < found.length; index++) {
        const word = found[index]!
        const count = countOf(file.analysis, word.term)
        const uses = count + usesOf(word.synonyms, file.analysis)
        if (count > 0 || inPath[index] === 1) word.holders++
        if (uses > 0 || inPath[index]! > 0) word.scores[at] = this.scoreAsWhole(file, uses, inPath[index]!)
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
      return { ...concept, rarity, weight, forms: forms[index]! }
    })
  }

  /** For the file's text and its path. */
  scoreFile(file: IndexedFile): number {
    const inPath = this.sharesInPath(file)
    return this.words.reduce(
      (sum, { weight, forms }, at) =>
        sum + weight * this.scoreAsWhole(file, usesOf(forms, file.analysis), inPath[at]!),
      0,
    )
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
        scores[at]! += weight * saturate(scaled(uses[at]!, length / this.meanLength.chunk))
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

  /** For each word, the share of its best form in the file's path. The next call overwrites them. */
  private sharesInPath({ nameTerms, folderTerms }: IndexedFile): Float32Array {
    const shares = this.pathShares
    for (let word = 0; word < shares.length; word++) shares[word] = 0
    for (let at = 0; at < nameTerms.length + folderTerms.length; at++) {
      const senses = this.senses.get(
        at < nameTerms.length ? nameTerms[at]! : folderTerms[at - nameTerms.length]!,
      )
      if (senses) for (const { word, share } of senses) shares[word] = Math.max(shares[word]!, share)
    }
    return shares
  }

  private scoreAsWhole({ analysis }: IndexedFile, uses: number, shareInPath: number): number {
    return saturate(scaled(uses, analysis.length / this.meanLength.file) + USES_IN_PATH * shareInPath)
  }
}
