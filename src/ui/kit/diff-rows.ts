import { plural } from '../../fs/text'
import { diffHunks } from '../../fs/unified-diff'

export interface DiffRow {
  /** A backslash marks a note, which is no line of either file. */
  sign: ' ' | '+' | '-' | '\\'
  text: string
  oldLine?: number
  newLine?: number
}

export function diffRows(before: string, after: string): DiffRow[] {
  const rows: DiffRow[] = []
  let [oldLine, newLine] = [1, 1]
  for (const hunk of diffHunks(before, after)) {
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
