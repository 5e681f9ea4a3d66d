import { diffArrays } from 'diff'

/** Myers's search grows with the square of this. Past it the lines count as replaced, which is still a true diff. */
const MOST_EDITS = 3000

/** Lines `from` up to `to` of the old text became lines `start` up to `end` of the new one. */
export interface Region {
  from: number
  to: number
  start: number
  end: number
}

/** Each line with its line end. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

/** Unlike a diff with a time limit, it gives the same answer on every machine, as a merge must. */
export function changedRegions(old: readonly string[], current: readonly string[]): Region[] {
  const [removed, added] = markChanges(old, current)
  slideRuns(old, removed, added)
  slideRuns(current, added, removed)

  const regions: Region[] = []
  for (let [to, end] = [0, 0]; to < old.length || end < current.length; to++, end++) {
    const [from, start] = [to, end]
    while (removed[to]) to++
    while (added[end]) end++
    if (to > from || end > start) regions.push({ from, to, start, end })
  }
  return regions
}

function markChanges(old: readonly string[], current: readonly string[]): [Uint8Array, Uint8Array] {
  // A line that the other side lacks is changed for sure. Without those, most searches are short.
  const candidates = (lines: readonly string[], other: ReadonlySet<string>) =>
    lines.flatMap((line, at) => (other.has(line) ? at : []))
  const [a, b] = [candidates(old, new Set(current)), candidates(current, new Set(old))]
  const parts = diffArrays(
    a.map((at) => old[at]!),
    b.map((at) => current[at]!),
    { maxEditLength: MOST_EDITS },
  )

  const [removed, added] = [new Uint8Array(old.length).fill(1), new Uint8Array(current.length).fill(1)]
  let [nextA, nextB] = [0, 0]
  for (const part of parts ?? []) {
    if (part.removed) nextA += part.count
    else if (part.added) nextB += part.count
    else for (let left = part.count; left > 0; left--) removed[a[nextA++]!] = added[b[nextB++]!] = 0
  }
  return [removed, added]
}

/**
 * A run of changed lines can often move up or down without changing what the diff means. Like git, this
 * joins runs that can meet, then puts each opposite a change on the other side, or else between blocks.
 */
function slideRuns(lines: readonly string[], changed: Uint8Array, other: Uint8Array): void {
  // A run's place is the number of unchanged lines before it, which is the same on both sides.
  const opposite = new Set<number>()
  let place = 0
  for (const isChanged of other) {
    if (isChanged) opposite.add(place)
    else place++
  }

  let [start, end] = [0, 0]
  function up(): boolean {
    if (start === 0 || lines[start - 1] !== lines[end - 1]) return false
    ;[changed[--start], changed[--end]] = [1, 0]
    while (changed[start - 1]) start--
    place--
    return true
  }
  function down(): boolean {
    if (end === lines.length || lines[start] !== lines[end]) return false
    ;[changed[start++], changed[end++]] = [0, 1]
    while (changed[end]) end++
    place++
    return true
  }

  for (place = 0; start < lines.length; start = end + 1, place++) {
    for (end = start; changed[end];) end++
    if (end === start) continue
    for (let size = 0; size !== end - start;) {
      size = end - start
      while (up());
      while (down());
    }
    const cost = () => (opposite.has(place) ? -Infinity : costOfCut(lines, start) + costOfCut(lines, end))
    let best = { place, cost: cost() }
    while (up()) if (cost() < best.cost) best = { place, cost: cost() }
    while (place < best.place && down());
  }
}

const isBlank = (line: string | undefined): boolean => line?.trim() === ''

/** A run reads best if it starts and ends at the left margin, and after a blank line. */
function costOfCut(lines: readonly string[], at: number): number {
  const next = lines.slice(at, at + 20).find((line) => !isBlank(line)) ?? ''
  const indent = /^[ \t]*/.exec(next)![0].replaceAll('\t', '        ').length
  return indent * 4 - (isBlank(lines[at - 1]) ? 3 : isBlank(lines[at]) ? 2 : 0)
}
