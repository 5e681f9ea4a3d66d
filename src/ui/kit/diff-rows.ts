import { plural } from '../../fs/text'
import { diffHunks, type Hunk } from '../../fs/unified-diff'

export interface DiffRow {
  /** A backslash marks a note, which is no line of either file. */
  sign: ' ' | '+' | '-' | '\\'
  text: string
  oldLine?: number
  newLine?: number
}

export const ROWS_A_PAGE = 50

export interface PagedDiff {
  /** Each is its rows as JSON, so that receiving a long diff costs no more than the pages that are shown. */
  pages: string[]
  rowCount: number
  /** Of the highest line number. */
  digits: number
}

export interface PagedHunk extends Omit<Hunk, 'lines'> {
  /** The line of the new text at which its first change is. */
  line: number
  diff: PagedDiff
}

export const pagedDiff = (before: string, after: string): PagedDiff =>
  toPages(rowsOf(diffHunks(before, after), 1))

export const pagedHunks = (before: string, after: string): PagedHunk[] =>
  diffHunks(before, after).map((hunk) => {
    const { lines, ...ranges } = hunk
    const line = hunk.newStart + lines.findIndex((text) => !text.startsWith(' '))
    return { ...ranges, line, diff: toPages(rowsOf([hunk], hunk.oldStart)) }
  })

export const rowsOn = (page: string): DiffRow[] => JSON.parse(page) as DiffRow[]

function toPages(rows: readonly DiffRow[]): PagedDiff {
  const pages = Array.from({ length: Math.ceil(rows.length / ROWS_A_PAGE) }, (_, page) =>
    JSON.stringify(rows.slice(page * ROWS_A_PAGE, (page + 1) * ROWS_A_PAGE)),
  )
  const highest = rows.reduce((most, row) => Math.max(most, row.oldLine ?? 0, row.newLine ?? 0), 0)
  return { pages, rowCount: rows.length, digits: String(highest).length }
}

function rowsOf(hunks: readonly Hunk[], firstLine: number): DiffRow[] {
  const rows: DiffRow[] = []
  let [oldLine, newLine] = [firstLine, firstLine]
  for (const hunk of hunks) {
    const skipped = hunk.oldStart - oldLine
    if (skipped > 0) rows.push({ sign: '\\', text: plural(skipped, 'unchanged line') })
    oldLine = hunk.oldStart
    newLine = hunk.newStart
    for (const line of hunk.lines) {
      const sign = line[0] as DiffRow['sign']
      rows.push({
        sign,
        text: line.slice(1),
        oldLine: sign === ' ' || sign === '-' ? oldLine++ : undefined,
        newLine: sign === ' ' || sign === '+' ? newLine++ : undefined,
      })
    }
  }
  return rows
}
