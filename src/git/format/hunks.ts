import type { Region } from '../../fs/line-diff'

/** The hunks of a unified diff. Changes whose context would meet share one. */
export function formatHunks(
  old: readonly string[],
  current: readonly string[],
  regions: readonly Region[],
  context = 3,
): string {
  const groups: Region[][] = []
  for (const region of regions) {
    const previous = groups.at(-1)?.at(-1)
    if (previous && region.from - previous.to <= 2 * context) groups.at(-1)!.push(region)
    else groups.push([region])
  }

  let [text, heading, searched] = ['', '', 0]
  for (const group of groups) {
    const [first, last] = [group[0]!, group.at(-1)!]
    const [above, below] = [Math.min(context, first.from), Math.min(context, old.length - last.to)]
    let done = first.from - above
    // Git's heading is the last line before the hunk that starts like a name.
    for (; searched < done; searched++) {
      if (/^[A-Za-z_$]/.test(old[searched]!))
        heading = ` ${old[searched]!.slice(0, 80).replace(/[ \t\r\n]+$/, '')}`
    }
    text += `@@ -${range(done, last.to + below)} +${range(first.start - above, last.end + below)} @@${heading}\n`
    for (const { from, to, start, end } of group) {
      text +=
        signed(' ', old.slice(done, from)) +
        signed('-', old.slice(from, to)) +
        signed('+', current.slice(start, end))
      done = to
    }
    text += signed(' ', old.slice(done, done + below))
  }
  return text
}

const range = (from: number, to: number): string =>
  to - from === 1 ? `${to}` : `${to > from ? from + 1 : from},${to - from}`

const signed = (sign: string, lines: readonly string[]): string =>
  lines.map((line) => sign + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n')).join('')
