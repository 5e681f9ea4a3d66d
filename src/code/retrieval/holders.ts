// Which files hold a term. An analysis answers the reverse, and asking each file would make a query's cost grow
// with the project. Typed arrays keep it at five bytes for each term of each file.
import { findTerm, forEachTerm } from './analysis'
import type { IndexedFile } from './corpus'
import type { Term } from './terms'

/** `at` is the file's place in the project's list. */
type Visit = (at: number, count: number, isInPath: boolean) => void

/** The low half of a term's bits picks its bucket. An entry holds the other half, above a file's number. */
const BUCKET_BITS = 15
const BUCKETS = 2 ** BUCKET_BITS
/** Enough for the most files that a project may have. */
const FILE_BITS = 17
const IN_PATH = 0x80
const MAX_COUNT = IN_PATH - 1

/** Files that have changed are listed apart, until they are this share of the project. */
const MOST_RECENT = 0.1

/** The terms of some files, grouped by term. */
class Segment {
  readonly numbers: ReadonlyMap<IndexedFile, number>
  private readonly starts = new Uint32Array(BUCKETS + 1)
  private readonly entries: Uint32Array
  private readonly uses: Uint8Array

  constructor(files: readonly IndexedFile[]) {
    this.numbers = new Map(files.map((file, number) => [file, number]))
    const { starts } = this
    for (const file of files) forEachUseIn(file, (term) => starts[term % BUCKETS]!++)
    // Each now marks the end of its bucket, and comes down to the start as that fills.
    for (let bucket = 1; bucket <= BUCKETS; bucket++) starts[bucket]! += starts[bucket - 1]!
    const entries = (this.entries = new Uint32Array(starts[BUCKETS]!))
    const uses = (this.uses = new Uint8Array(entries.length))
    files.forEach((file, number) =>
      forEachUseIn(file, (term, use) => {
        const slot = --starts[term % BUCKETS]!
        entries[slot] = ((term >>> BUCKET_BITS) << FILE_BITS) | number
        uses[slot] = use
      }),
    )
  }

  /** Where each of its files is in `files`, or -1. */
  placesIn(files: readonly IndexedFile[]): Int32Array {
    const places = new Int32Array(this.numbers.size).fill(-1)
    files.forEach((file, at) => {
      const number = this.numbers.get(file)
      if (number !== undefined) places[number] = at
    })
    return places
  }

  forEach(term: Term, places: Int32Array, visit: Visit): void {
    const { starts, entries, uses } = this
    const end = starts[(term % BUCKETS) + 1]!
    for (let slot = starts[term % BUCKETS]!; slot < end; slot++) {
      if (entries[slot]! >>> FILE_BITS !== term >>> BUCKET_BITS) continue
      const at = places[entries[slot]! & ((1 << FILE_BITS) - 1)]!
      if (at >= 0) visit(at, uses[slot]! & MAX_COUNT, uses[slot]! >= IN_PATH)
    }
  }
}

/** Once for each term of the file's text or path. */
function forEachUseIn(file: IndexedFile, visit: (term: Term, use: number) => void): void {
  const path = file.nameTerms.concat(file.folderTerms)
  forEachTerm(file.analysis, (term, count) =>
    visit(term, Math.min(count, MAX_COUNT) | (path.includes(term) ? IN_PATH : 0)),
  )
  path.forEach((term, at) => {
    if (path.indexOf(term) === at && findTerm(file.analysis, term) < 0) visit(term, IN_PATH)
  })
}

/** For one list of files. */
export class Holders {
  readonly files: readonly IndexedFile[]
  private readonly parts: { segment: Segment; places: Int32Array }[]

  /** Given those of an earlier list, it reads only the files that have changed. */
  constructor(files: readonly IndexedFile[], earlier?: Holders) {
    const base = earlier?.parts[0]!.segment
    const recent = files.filter((file) => !base?.numbers.has(file))
    const segments =
      base && recent.length <= MOST_RECENT * files.length ? [base, new Segment(recent)] : [new Segment(files)]
    this.files = files
    this.parts = segments.map((segment) => ({ segment, places: segment.placesIn(files) }))
  }

  forEach(term: Term, visit: Visit): void {
    for (const { segment, places } of this.parts) segment.forEach(term, places, visit)
  }
}
