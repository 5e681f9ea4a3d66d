export interface LineMatch {
  /** From 1. */
  line: number
  /** Offsets in the whole text. `end` is that of the line's `\n`. */
  lineStart: number
  lineEnd: number
  /** Offsets in the line. */
  start: number
  end: number
}

/** Looking around, or a class that takes line ends, acts differently on a whole text than on one line. */
const NEEDS_SINGLE_LINES = /\(\?<?[=!]|\[\^|\\[sWDn]/

/** Finds the lines that a regular expression matches. */
export class LineMatcher {
  private readonly inLine: RegExp
  /** Finds candidates in a whole text, which is many times quicker than splitting it. */
  private readonly inText: RegExp
  /** Text that every match holds. Most files are ruled out by its absence alone. */
  private readonly required: string

  /** Throws a `SyntaxError` for a bad pattern. */
  constructor(pattern: string, ignoreCase = false) {
    const flags = `${ignoreCase ? 'i' : ''}${/\\[pP]\{|\\u\{/.test(pattern) ? 'u' : ''}`
    this.inLine = new RegExp(pattern, flags)
    const candidates = NEEDS_SINGLE_LINES.test(pattern) ? requiredPrefix(pattern) : pattern
    this.inText = new RegExp(candidates, `${flags}gm`)
    this.required = ignoreCase ? '' : fromRarestLetter(requiredPrefix(pattern))
  }

  /** False only if no line matches. */
  mayMatch(text: string): boolean {
    return text.includes(this.required)
  }

  *lines(text: string): Generator<LineMatch> {
    if (!this.mayMatch(text)) return
    let line = 1
    let counted = 0
    for (let from = 0; from < text.length;) {
      this.inText.lastIndex = from
      const candidate = this.inText.exec(text)
      if (!candidate) return
      const lineStart = candidate.index === 0 ? 0 : text.lastIndexOf('\n', candidate.index - 1) + 1
      if (lineStart === text.length) return
      const feed = text.indexOf('\n', candidate.index)
      const lineEnd = feed === -1 ? text.length : feed
      from = lineEnd + 1

      const match = this.inLine.exec(text.slice(lineStart, lineEnd))
      if (!match) continue
      for (; counted < lineStart; line++) counted = text.indexOf('\n', counted) + 1
      yield { line, lineStart, lineEnd, start: match.index, end: match.index + match[0].length }
    }
  }
}

/** The plain word that every match starts with, or '', which makes each line a candidate. */
function requiredPrefix(pattern: string): string {
  return pattern.includes('|') ? '' : (/^(?:\^|\\b)?((?:[\w ](?![?*{]))*)/.exec(pattern)?.[1] ?? '')
}

const COMMONEST_FIRST = ' etrnoisaclupdmfhgbyvwxkjqz'

/** `includes` jumps from one place of its first character to the next, so it is quickest from a rare one. */
function fromRarestLetter(word: string): string {
  const rarity = Array.from(word.slice(0, -2), (letter) => (COMMONEST_FIRST + letter).indexOf(letter))
  return word.slice(Math.max(0, rarity.indexOf(Math.max(...rarity))))
}
