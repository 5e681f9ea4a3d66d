import { concatBytes } from './entry'
import { changedRegions, type Region } from './line-diff'
import { byteLines, encodeText } from './text'

/** The names on conflict markers. */
export interface Labels {
  ours: string
  theirs: string
}

type Side = keyof Labels

/** Merges `[ours, base, theirs]` by lines of bytes. As in git, changes that touch each other conflict. */
export function mergeText(
  versions: readonly Uint8Array[],
  labels: Labels,
): { bytes: Uint8Array; isClean: boolean } {
  const bytesOf = new Map<string, Uint8Array>()
  const keysOf = (version: Uint8Array) =>
    byteLines(version).map(({ key, bytes }) => (bytesOf.set(key, bytes), key))
  const [ourLines = [], base = [], theirLines = []] = versions.map(keysOf)
  const lines = { ours: ourLines, theirs: theirLines }

  const eol = lines.ours[0]?.endsWith('\r\n') ? '\r\n' : '\n'
  const parts: Uint8Array[] = []
  const put = (keys: readonly string[]) => keys.forEach((key) => parts.push(bytesOf.get(key)!))
  const isAtLineStart = () => (parts.at(-1)?.at(-1) ?? 0x0a) === 0x0a
  const mark = (text: string) => parts.push(encodeText(`${isAtLineStart() ? '' : eol}${text}${eol}`))

  let [done, isClean] = [0, true]
  for (const { from, to, regions } of clusters(
    changedRegions(base, lines.ours),
    changedRegions(base, lines.theirs),
  )) {
    const [ours, theirs] = (['ours', 'theirs'] as const).map((side) => {
      const own = regions.filter((region) => region.side === side)
      const [first, last] = [own[0], own.at(-1)]
      return first && last && lines[side].slice(first.start - (first.from - from), last.end + (to - last.to))
    })
    put(base.slice(done, from))
    done = to
    if (!ours || !theirs || ours.join('') === theirs.join('')) {
      put((ours ?? theirs)!)
      continue
    }
    isClean = false
    const [head, tail] = sharedEnds(ours, theirs)
    put(ours.slice(0, head))
    mark(`<<<<<<< ${labels.ours}`)
    put(ours.slice(head, ours.length - tail))
    mark('=======')
    put(theirs.slice(head, theirs.length - tail))
    mark(`>>>>>>> ${labels.theirs}`)
    put(ours.slice(ours.length - tail))
  }
  put(base.slice(done))
  return { bytes: concatBytes(parts), isClean }
}

interface Cluster {
  from: number
  to: number
  regions: (Region & { side: Side })[]
}

/** The stretches of the base in which the two sides' changes overlap or touch, and those with one change. */
function clusters(ours: readonly Region[], theirs: readonly Region[]): Cluster[] {
  const of = (side: Side, regions: readonly Region[]) => regions.map((region) => ({ ...region, side }))
  const found: Cluster[] = []
  for (const region of [...of('ours', ours), ...of('theirs', theirs)].sort((a, b) => a.from - b.from)) {
    const last = found.at(-1)
    if (last && region.from <= last.to) {
      last.to = Math.max(last.to, region.to)
      last.regions.push(region)
    } else found.push({ from: region.from, to: region.to, regions: [region] })
  }
  return found
}

function sharedEnds(a: readonly string[], b: readonly string[]): [head: number, tail: number] {
  const shortest = Math.min(a.length, b.length)
  let [head, tail] = [0, 0]
  while (head < shortest && a[head] === b[head]) head++
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++
  return [head, tail]
}
