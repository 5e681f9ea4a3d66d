// `npm run lexicon`. Run it again whenever the way that words become terms changes.
import { writeFileSync } from 'node:fs'
import {
  DIMENSIONS,
  dot,
  lengthOf,
  lexiconSize,
  NEIGHBOURS,
  normalized,
  tablesOf,
  WHOLE,
  type Direction,
} from '../../code/retrieval/lexicon'
import { tally, type Term } from '../../code/retrieval/terms'
import { learnVectors } from './directions'
import { batchesOf, random } from './exercises'
import type { Explanation } from './explanations'
import { readDefinitions, readExplanations, readSpeech } from './texts'

const WORDS = 16_000
/** Only the commonest words are neighbours: a rare one would take a place, and seldom be in a project. */
const LIKELY_WORDS = 8000
/** In choosing the words, a use in a definition counts as this share of a use in a file. */
const DEFINITION_SHARE = 0.2
/** A word weighs half when it is this share of the texts, or is said this many times. */
const COMMON = { inSoftware: 1e-3, inSpeech: 40_000 }

const termsOfAll = (explanations: readonly Explanation[]): Term[] =>
  explanations.flatMap(({ sentence, details, title, body }) => sentence.concat(details, title, body))

function nearestTo(own: Direction, directions: readonly Direction[]): number[] {
  const similarities = Float32Array.from(directions, (other) => (other === own ? -1 : dot(own, other)))
  const least = similarities.toSorted().at(-NEIGHBOURS)!
  return [...similarities.keys()].filter((at) => similarities[at]! >= least).slice(0, NEIGHBOURS)
}

const files = await readExplanations()
const definitions = await readDefinitions()
const speech = readSpeech()

const spread = tally(files.flatMap((file) => [...new Set(termsOfAll(file))]))
for (const term of termsOfAll(definitions)) spread.set(term, (spread.get(term) ?? 0) + DEFINITION_SHARE)
const terms = [...spread.keys()].sort((a, b) => spread.get(b)! - spread.get(a)!).slice(0, WORDS)

const code = files.flat()
const text = termsOfAll(code)
const uses = tally(text)
const rarity = (term: Term): number => 1 / (1 + (uses.get(term) ?? 0) / text.length / COMMON.inSoftware)
const weights = new Map(terms.map((term) => [term, rarity(term)]))
const known = definitions.filter(({ title }) => title.some((term) => weights.has(term)))
const vectors = learnVectors(batchesOf(code, known), weights, random)
const directions = vectors.map(normalized)
const likely = directions.slice(0, LIKELY_WORDS)
const longest = Math.max(...vectors.map(lengthOf))

const buffer = new ArrayBuffer(lexiconSize(WORDS))
const tables = tablesOf(buffer)
const asByte = (share: number): number => Math.round(WHOLE * share)
terms.forEach((term, row) => {
  tables.terms[row] = term
  tables.neighbours.set(nearestTo(directions[row]!, likely), row * NEIGHBOURS)
  tables.weights[row] = asByte(lengthOf(vectors[row]!) / longest)
  tables.rarityInSpeech[row] = asByte(1 / (1 + (speech.get(term) ?? 0) / COMMON.inSpeech))
  tables.directions.set(directions[row]!.map(asByte), row * DIMENSIONS)
})
writeFileSync('src/code/retrieval/lexicon.bin', new Uint8Array(buffer))
console.log(`Learnt ${WORDS} words from ${code.length} explanations and ${known.length} definitions.`)
