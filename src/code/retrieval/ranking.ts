import { forEachTerm } from './analysis'
import type { IndexedFile, Role } from './corpus'
import type { Holders } from './holders'
import { Keywords } from './keywords'
import { addScaled, dot, normalized, type Direction, type Lexicon } from './lexicon'
import type { Query } from './query'
import type { Term } from './terms'

export interface Hit {
  file: IndexedFile
  chunk: number
  score: number
  /** The share of the query's weight that the chunk holds. */
  coverage: number
}

export interface Ranking {
  /** Best first, one for each file. */
  hits: Hit[]
  /** How telling each term of the query is. */
  weights: Map<Term, number>
}

/** So many files get a close look, however large the project. */
const SHORTLIST = 24
/** Beside the score for the keywords in the whole file, which weighs 1. */
const WEIGHT = { chunk: 0.7, subject: 7, logic: 2.5, name: 3 }
/** In a file's subject, the path weighs this beside the text, and a folder's word is this share of a use. */
const SUBJECT = { path: 0.3, folder: 0.25 }
/** A file with this share of logic is as likely an answer as any. */
const ENOUGH_LOGIC = 0.15
const PROGRAM = /\.([cm]?[jt]sx?|py|go|rs|java)$/i
const ROLE_WEIGHT: Record<Role, number> = { source: 1, docs: 0.75, test: 0.75, generated: 0.6 }
/** Reciprocal rank fusion's constant. It is low because only the first few places are ever read. */
const FUSION_K = 10

const bestFirst = (a: { score: number }, b: { score: number }): number => b.score - a.score

/** The places of the highest scores above zero, in no order. */
function shortlist(scores: Float32Array): number[] {
  const least = scores.toSorted().at(-SHORTLIST) ?? 0
  const above: number[] = []
  const level: number[] = []
  scores.forEach((score, at) => {
    if (score > least) above.push(at)
    else if (score === least && score > 0) level.push(at)
  })
  return above.concat(level).slice(0, SHORTLIST)
}

/** A file scores for the query's words, for being on its subject, for doing something and for being named. */
export function rank(holders: Holders, query: Query, lexicon: Lexicon): Ranking {
  const { files } = holders
  const keywords = new Keywords(holders, query.concepts)
  const terms = new Set(query.concepts.map(({ term }) => term))
  const first = keywords.scores.map((words, at) => {
    const file = files[at]!
    if (words === 0 || file.analysis.chunks.length === 0) return 0
    return (
      (words + WEIGHT.logic * logicOf(file) + WEIGHT.name * namedBy(terms, file)) * ROLE_WEIGHT[file.role]
    )
  })

  const hits = shortlist(first).map((at) => {
    const file = files[at]!
    const { chunk, score } = keywords.bestChunk(file)
    const onSubject = Math.max(0, dot(query.direction, subjectOf(file, lexicon)))
    const closer = (WEIGHT.chunk * score + WEIGHT.subject * onSubject) * ROLE_WEIGHT[file.role]
    return { file, chunk, score: first[at]! + closer, coverage: keywords.coverage(file, chunk) }
  })
  return { hits: hits.sort(bestFirst), weights: keywords.weights() }
}

/** 1 when the query is the file's name, in any spelling, and little when they only share a word. */
function namedBy(terms: ReadonlySet<Term>, { nameTerms }: IndexedFile): number {
  const shared = nameTerms.reduce((sum, term) => sum + Number(terms.has(term)), 0)
  return shared && (shared / terms.size) * (shared / nameTerms.length)
}

/** Types, constants and lists of exports name everything that the code beside them does, and do none of it. */
function logicOf({ path, analysis }: IndexedFile): number {
  return Math.sqrt(PROGRAM.test(path) ? Math.min(analysis.logicShare, ENOUGH_LOGIC) : ENOUGH_LOGIC / 2)
}

const subjects = new WeakMap<IndexedFile, Direction>()

function subjectOf(file: IndexedFile, lexicon: Lexicon): Direction {
  if (!subjects.has(file)) {
    const path = lexicon.directionOf((use) => {
      for (const term of file.nameTerms) use(term, 1)
      for (const term of file.folderTerms) use(term, SUBJECT.folder)
    })
    const text = lexicon.directionOf((use) => forEachTerm(file.analysis, use))
    addScaled(text, SUBJECT.path, path)
    subjects.set(file, normalized(text))
  }
  return subjects.get(file)!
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
  return [...fused.values()].sort(bestFirst)
}
