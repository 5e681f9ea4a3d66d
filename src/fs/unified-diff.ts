import { diffLines, structuredPatch } from 'diff'

/** Past this, a diff of two unrelated large files gives up and shows one replacing the other. */
const TIMEOUT_MS = 250

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))

/** Leaves out the lines that both texts start and end with, which in a large file is nearly all of them. */
function differingLines(a: string, b: string): [string, string] {
  const shorter = Math.min(a.length, b.length)
  let head = 0
  while (head < shorter && a[head] === b[head]) head++
  head = head && a.lastIndexOf('\n', head - 1) + 1
  let tail = 0
  while (head + tail < shorter && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++
  tail = a.length - (a.indexOf('\n', a.length - tail) + 1 || a.length)
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail)]
}

export function countChangedLines(oldText: string, newText: string): { added: number; removed: number } {
  const [before, after] = differingLines(oldText, newText)
  const parts = before && after ? diffLines(before, after, { timeout: TIMEOUT_MS }) : undefined
  if (!parts) return { added: linesOf(after).length, removed: linesOf(before).length }
  const count = (side: 'added' | 'removed') =>
    parts.reduce((sum, part) => sum + (part[side] ? part.count : 0), 0)
  return { added: count('added'), removed: count('removed') }
}

export interface Hunk {
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  /** Each starts with a space, `+`, `-` or `\`. */
  lines: string[]
}

export function diffHunks(before: string, after: string, context = 3): Hunk[] {
  const patch = structuredPatch('', '', before, after, '', '', { context, timeout: TIMEOUT_MS })
  if (patch) return patch.hunks
  const [removed, added] = [linesOf(before), linesOf(after)]
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)]
  return [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }]
}
