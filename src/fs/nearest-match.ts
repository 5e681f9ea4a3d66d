const SHOWN_LINES = 30
const SHOWN_COLUMNS = 300
const COMPARED_LINES = 60

const wordsOf = (line: string): Set<string> => new Set(line.slice(0, SHOWN_COLUMNS).match(/\w+|[^\s\w]/g))

/** Says why `wanted` is not in `text`, showing the closest lines so that a model can copy them. */
export function nearestMatch(text: string, wanted: string, replacement: string): string {
  const lines = text.split('\n')
  const wantedLines = wanted.replace(/^\n+|\n+$/g, '').split('\n')
  const start = bestStart(lines, wantedLines.slice(0, COMPARED_LINES).map(wordsOf))
  const applied = replacement.trim().length > 10 && text.includes(replacement)
  const note = applied ? 'new_text is already in the file, so the edit may have been made. ' : ''
  if (start === undefined) return `${note}Nothing in the file is close to it: read the file again.`

  const found = lines.slice(start, start + wantedLines.length)
  const squeeze = (all: string[]) => all.join('').replace(/\s+/g, '')
  const tabs = found.some((line) => line.startsWith('\t')) ? ' (the file indents with tabs)' : ''
  const lead =
    squeeze(found) === squeeze(wantedLines)
      ? `Only its whitespace differs${tabs} from`
      : 'The nearest match is'
  const shown = found.slice(0, SHOWN_LINES).map((line) => line.slice(0, SHOWN_COLUMNS))
  return `${note}${lead} the text at line ${start + 1}. Copy it exactly:\n${shown.join('\n')}`
}

function bestStart(lines: string[], wanted: Set<string>[]): number | undefined {
  let best: number | undefined
  let bestScore = wanted.length * 0.4
  // The words of every line at once would take many times the file's size.
  const window = lines.slice(0, wanted.length).map(wordsOf)
  for (let start = 0; start < lines.length; start++) {
    const score = wanted.reduce((sum, words, offset) => sum + similarity(words, window[offset]), 0)
    if (score > bestScore) [best, bestScore] = [start, score]
    window.shift()
    const next = lines[start + wanted.length]
    if (next !== undefined) window.push(wordsOf(next))
  }
  return best
}

/** Dice's coefficient, from 0 to 1. */
function similarity(a: Set<string>, b: Set<string> | undefined): number {
  if (!b) return 0
  if (a.size + b.size === 0) return 1
  let shared = 0
  for (const word of a) if (b.has(word)) shared++
  return (2 * shared) / (a.size + b.size)
}
