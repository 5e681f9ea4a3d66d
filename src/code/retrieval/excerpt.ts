import type { Chunk } from './chunks'
import { termsIn } from './scan'
import type { Term } from './terms'

const LINE_LENGTH = 160

/** The run of at most `size` lines in a chunk that holds most of the query, with line numbers. */
export function excerptOf(
  chunk: Chunk,
  lines: readonly string[],
  weights: ReadonlyMap<Term, number>,
  size: number,
): string {
  const own = lines.slice(chunk.fromLine - 1, chunk.toLine)
  const terms = own.map((line) => termsIn(line).filter((term) => weights.has(term)))
  let best = { start: 0, score: 0 }
  own.forEach((_, start) => {
    if (terms[start]!.length === 0) return
    const held = new Set(terms.slice(start, start + size - 1).flat())
    const score = [...held].reduce((sum, term) => sum + weights.get(term)!, 0)
    if (score > best.score * 1.001) best = { start, score }
  })
  const start = Math.max(0, Math.min(best.start - 1, own.length - size))
  return own
    .slice(start, start + size)
    .flatMap((line, at) => (line.trim() ? [`${chunk.fromLine + start + at}\t${clip(line)}`] : []))
    .join('\n')
}

const clip = (line: string): string =>
  line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH).toWellFormed()}…` : line
