import { termCounts } from './analysis'
import type { IndexedFile, Role } from './corpus'
import { Keywords } from './keywords'
import { dot, normalized, type Direction, type Lexicon } from './lexicon'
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
const SHORTLIST = 80
/** Beside the score for keywords, which weighs 1. */
const WEIGHT = { subject: 4, logic: 3.5 }
/** In a file's subject, beside its text. */
const NAME_WEIGHT = 0.5
/** A file with this share of logic is as likely an answer as any. */
const ENOUGH_LOGIC = 0.15
const PROGRAM = /\.([cm]?[jt]sx?|py|go|rs|java)$/i
const ROLE_WEIGHT: Record<Role, number> = { source: 1, docs: 0.75, test: 0.75, generated: 0.6 }
/** Reciprocal rank fusion's constant. It is low because only the first few places are ever read. */
const FUSION_K = 10

const bestFirst = (a: { score: number }, b: { score: number }): number => b.score - a.score

/** A file scores for the query's words, for being on its subject, and for doing something. */
export function rank(files: readonly IndexedFile[], query: Query, lexicon: Lexicon): Ranking {
  const keywords = new Keywords(files, query.concepts)
  const shortlist = files
    .map((file, at) => ({ file, score: keywords.roughScores[at]! * ROLE_WEIGHT[file.role] }))
    .filter(({ file }) => file.analysis.chunks.length > 0)
    .sort(bestFirst)
    .slice(0, SHORTLIST)

  const hits = shortlist.flatMap(({ file }) => {
    const { score, chunk } = keywords.match(file)
    if (score === 0) return []
    const onSubject = Math.max(0, dot(query.direction, subjectOf(file, lexicon)))
    const sum = score + WEIGHT.subject * onSubject + WEIGHT.logic * logicOf(file)
    return { file, chunk, score: sum * ROLE_WEIGHT[file.role], coverage: keywords.coverage(file, chunk) }
  })
  return { hits: hits.sort(bestFirst), weights: keywords.weights() }
}

/** Types, constants and lists of exports name everything that the code beside them does, and do none of it. */
function logicOf({ path, analysis }: IndexedFile): number {
  return Math.sqrt(PROGRAM.test(path) ? Math.min(analysis.logicShare, ENOUGH_LOGIC) : ENOUGH_LOGIC / 2)
}

const subjects = new WeakMap<IndexedFile, Direction>()

function subjectOf(file: IndexedFile, lexicon: Lexicon): Direction {
  if (!subjects.has(file)) {
    const name = lexicon.directionOf(file.nameTerms.map((term) => [term, 1]))
    const text = lexicon.directionOf(termCounts(file.analysis))
    subjects.set(file, normalized(text.map((value, at) => value + NAME_WEIGHT * name[at]!)))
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
