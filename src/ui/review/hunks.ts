import type { Change } from '../../fs/change'
import type { Step } from '../../protocol/workspace'
import type { PagedHunk } from '../kit/diff-rows'

export interface ReviewHunk extends Pick<PagedHunk, 'line' | 'diff'> {
  /** Names it in the log. */
  key: string
  forward: Step
  back: Step
}

/** The hunks of an edit to a text file. `run` is the change's position in its receipt. */
export function hunksOf(
  { path, before, after }: Change,
  run: number,
  hunks: readonly PagedHunk[],
): ReviewHunk[] {
  const range = (start: number, count: number) => ({ from: start - 1, to: start - 1 + count })
  return hunks.map((hunk) => {
    const [was, is] = [range(hunk.oldStart, hunk.oldLines), range(hunk.newStart, hunk.newLines)]
    return {
      key: `${run}:${hunk.oldStart}`,
      line: hunk.line,
      diff: hunk.diff,
      forward: { path, before, after, lines: { before: was, after: is } },
      back: { path, before: after, after: before, lines: { before: is, after: was } },
    }
  })
}
