import { diff3Merge } from 'node-diff3'
import { concatBytes } from './entry'
import { byteLines, encodeText } from './text'

/** The names on conflict markers. */
export interface Labels {
  ours: string
  theirs: string
}

/** Merges `[ours, base, theirs]` by lines of bytes, so line ends and encodings stay as they are. */
export function mergeText(
  versions: readonly Uint8Array[],
  labels: Labels,
): { bytes: Uint8Array; isClean: boolean } {
  const bytesOf = new Map<string, Uint8Array>()
  const [ours = [], base = [], theirs = []] = versions.map((version) =>
    byteLines(version).map(({ key, bytes }) => (bytesOf.set(key, bytes), key)),
  )
  const eol = ours[0]?.endsWith('\r\n') ? '\r\n' : '\n'
  const parts: Uint8Array[] = []
  const put = (lines: readonly string[]) => lines.forEach((line) => parts.push(bytesOf.get(line)!))
  const mark = (text: string) =>
    parts.push(encodeText(`${(parts.at(-1)?.at(-1) ?? 0x0a) === 0x0a ? '' : eol}${text}${eol}`))

  // diff3's cost grows with the square of the number of equal lines, so it gets only the part that differs.
  const [start, end] = sharedEnds([ours, base, theirs])
  const middle = (lines: string[]) => lines.slice(start, lines.length - end)
  const regions = diff3Merge(middle(ours), middle(base), middle(theirs))
  put(ours.slice(0, start))
  for (const { ok, conflict } of regions) {
    put(ok ?? [])
    if (!conflict) continue
    const { a, b } = conflict
    const [first, last] = sharedEnds([a, b])
    put(a.slice(0, first))
    mark(`<<<<<<< ${labels.ours}`)
    put(a.slice(first, a.length - last))
    mark('=======')
    put(b.slice(first, b.length - last))
    mark(`>>>>>>> ${labels.theirs}`)
    put(a.slice(a.length - last))
  }
  put(ours.slice(ours.length - end))
  return { bytes: concatBytes(parts), isClean: regions.every(({ conflict }) => !conflict) }
}

/** How many lines all versions share at the start, and then at the end. */
function sharedEnds(versions: readonly string[][]): [start: number, end: number] {
  const shortest = Math.min(...versions.map(({ length }) => length))
  const agreeAt = (position: number) =>
    versions.every((lines) => lines.at(position) === versions[0]!.at(position))
  let [start, end] = [0, 0]
  while (start < shortest && agreeAt(start)) start++
  while (start + end < shortest && agreeAt(-1 - end)) end++
  return [start, end]
}
