import { diffHunks } from '../../fs/unified-diff'
import type { Change } from '../../fs/change'
import type { Step } from '../../protocol/workspace'

export interface ReviewHunk {
  /** Names it in the log. */
  key: string
  /** The line of the new file at which its first change is. */
  line: number
  forward: Step
  back: Step
  /** The old text with this hunk alone applied. */
  text(): string
}

/** The hunks of an edit to a text file. `run` is the change's position in its receipt. */
export function hunksOf(
  { path, before, after }: Change,
  run: number,
  texts: { before: string; after: string },
): ReviewHunk[] {
  const linesOf = (text: string) => text.split(/(?<=\n)/)
  const [old, now] = [linesOf(texts.before), linesOf(texts.after)]
  const range = (start: number, count: number) => ({ from: start - 1, to: start - 1 + count })
  return diffHunks(texts.before, texts.after).map((hunk) => {
    const [was, is] = [range(hunk.oldStart, hunk.oldLines), range(hunk.newStart, hunk.newLines)]
    return {
      key: `${run}:${hunk.oldStart}`,
      line: hunk.newStart + hunk.lines.findIndex((line) => !line.startsWith(' ')),
      forward: { path, before, after, lines: { before: was, after: is } },
      back: { path, before: after, after: before, lines: { before: is, after: was } },
      text: () => [...old.slice(0, was.from), ...now.slice(is.from, is.to), ...old.slice(was.to)].join(''),
    }
  })
}
