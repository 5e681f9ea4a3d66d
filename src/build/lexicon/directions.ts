// Words that keep the same company mean much the same. A word's direction is its row in the leading
// eigenvectors of a matrix of positive pointwise mutual information (Levy, Goldberg and Dagan, 2015).
import { DIMENSIONS, dot, normalized, type Direction } from '../../code/retrieval/lexicon'

interface SparseRow {
  columns: Uint16Array
  values: Float32Array
}

const WINDOW = 8
const LEAST_INFORMATION = 0.1
const ROUNDS = 8

/** `texts` hold words as numbers below `size`. The result has a direction for each. */
export function learnDirections(texts: readonly number[][], size: number): Direction[] {
  // The first axis says how common a word is, and not what it means.
  const axes = leadingAxes(mutualInformation(meetingsIn(texts, size)), DIMENSIONS + 1).slice(1)
  const centred = axes.map((axis) => {
    const mean = axis.reduce((sum, value) => sum + value) / size
    return axis.map((value) => value - mean)
  })
  return Array.from({ length: size }, (_, word) =>
    normalized(Float32Array.from(centred, (axis) => axis[word]!)),
  )
}

/** For each two words, in how many texts they meet, by how near they are when they first do. */
function meetingsIn(texts: readonly number[][], size: number): Float32Array[] {
  const meetings = Array.from({ length: size }, () => new Float32Array(size))
  for (const text of texts) {
    const met = new Set<number>()
    text.forEach((a, at) => {
      text.slice(at + 1, at + 1 + WINDOW).forEach((b, distance) => {
        const pair = Math.min(a, b) * size + Math.max(a, b)
        if (a === b || met.has(pair)) return
        met.add(pair)
        meetings[b]![a] = meetings[a]![b]! += 1 - distance / WINDOW
      })
    })
  }
  return meetings
}

function mutualInformation(meetings: readonly Float32Array[]): SparseRow[] {
  const totals = meetings.map((row) => row.reduce((sum, count) => sum + count))
  const total = totals.reduce((sum, count) => sum + count)
  return meetings.map((row, a) => {
    // One more on each side, so that a single meeting of two rare words says little.
    const information = row.map(
      (count, b) => count && Math.log((count + 1) / ((totals[a]! * totals[b]!) / total + 1)),
    )
    const columns = Uint16Array.from(information.keys()).filter((b) => information[b]! > LEAST_INFORMATION)
    return { columns, values: Float32Array.from(columns, (b) => information[b]!) }
  })
}

/** By orthogonal iteration. Each axis is scaled by the fourth root of its eigenvalue. */
function leadingAxes(matrix: readonly SparseRow[], count: number): Float32Array[] {
  const axes: Float32Array[] = Array.from({ length: count }, (_, axis) =>
    Float32Array.from(matrix, (_row, word) => Math.sin((axis + 1) * (word + 1))),
  )
  const eigenvalues: number[] = []
  for (let round = 0; round < ROUNDS; round++) {
    axes.forEach((axis, at) => {
      const next = Float32Array.from(matrix, (row) => sparseDot(row, axis))
      for (const earlier of axes.slice(0, at)) {
        const overlap = dot(next, earlier)
        for (let word = 0; word < next.length; word++) next[word]! -= overlap * earlier[word]!
      }
      eigenvalues[at] = Math.sqrt(dot(next, next))
      axes[at] = normalized(next)
    })
  }
  return axes.map((axis, at) => axis.map((value) => value * eigenvalues[at]! ** 0.25))
}

function sparseDot({ columns, values }: SparseRow, vector: Float32Array): number {
  let sum = 0
  for (let at = 0; at < columns.length; at++) sum += values[at]! * vector[columns[at]!]!
  return sum
}
