// `npm run lexicon`. Run it again whenever the way that words become terms changes.
import { writeFileSync } from 'node:fs'
import {
  DIMENSIONS,
  dot,
  lexiconSize,
  NEIGHBOURS,
  tablesOf,
  WHOLE,
  type Direction,
} from '../../code/retrieval/lexicon'
import type { Term } from '../../code/retrieval/terms'
import { learnDirections } from './directions'
import { readSpeech, readTexts } from './texts'

const WORDS = 10_000
/** A word weighs half when it is this share of the texts, or is said this many times. */
const COMMON = { inSoftware: 1e-3, inSpeech: 40_000 }

function tally(lists: readonly Iterable<Term>[]): Map<Term, number> {
  const counts = new Map<Term, number>()
  for (const list of lists) for (const term of list) counts.set(term, (counts.get(term) ?? 0) + 1)
  return counts
}

function nearestTo(row: number, directions: readonly Direction[]): number[] {
  const similarities = Float32Array.from(directions, (other, at) =>
    at === row ? -1 : dot(directions[row]!, other),
  )
  const least = similarities.toSorted().at(-NEIGHBOURS)!
  return [...similarities.keys()].filter((at) => similarities[at]! >= least).slice(0, NEIGHBOURS)
}

const texts = await readTexts()
const speech = readSpeech()
const uses = tally(texts)
const length = texts.reduce((sum, text) => sum + text.length, 0)
const terms = [...tally(texts.map((text) => [...new Set(text)]))]
  .sort((a, b) => b[1] - a[1])
  .slice(0, WORDS)
  .map(([term]) => term)
const rows = new Map(terms.map((term, row) => [term, row]))
const directions = learnDirections(
  texts.map((text) => text.flatMap((term) => rows.get(term) ?? [])),
  WORDS,
)

const buffer = new ArrayBuffer(lexiconSize(WORDS))
const tables = tablesOf(buffer)
const asByte = (share: number): number => Math.round(WHOLE * share)
terms.forEach((term, row) => {
  tables.terms[row] = term
  tables.neighbours.set(nearestTo(row, directions), row * NEIGHBOURS)
  tables.rarityInSoftware[row] = asByte(1 / (1 + uses.get(term)! / length / COMMON.inSoftware))
  tables.rarityInSpeech[row] = asByte(1 / (1 + (speech.get(term) ?? 0) / COMMON.inSpeech))
  tables.directions.set(directions[row]!.map(asByte), row * DIMENSIONS)
})
writeFileSync('src/code/retrieval/lexicon.bin', new Uint8Array(buffer))
console.log(`Learnt ${WORDS} words from ${length} in ${texts.length} texts.`)
