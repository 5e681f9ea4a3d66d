// Files are cut by the look of their lines. A parser would find the same places, ten times more slowly.

export interface Chunk {
  /** Lines count from 1, and both ends are included. */
  fromLine: number
  toLine: number
  symbols: string[]
}

export interface Declaration {
  name: string
  /** From 0. */
  line: number
  /** Whether other files can be expected to use it. */
  isPublic: boolean
}

const LINES = { least: 8, most: 60 }
const LONGEST_DECLARATION = 240

const MODIFIER = String.raw`(?:export|default|declare|pub(?:\(\w+\))?|public|private|protected|static|abstract|final|sealed|async|unsafe|const)`
const KEYWORD = String.raw`(?:function ?\*?|class|interface|enum|type|namespace|struct|trait|impl(?:<[^>]*>)?|record|def|fn|func(?: \([^)]*\))?)`
const NAME = String.raw`([\w$\u00c0-\u1fff]+)`
const DECLARATION = new RegExp(
  [
    String.raw`^[ \t]{0,8}(?:${MODIFIER} )*${KEYWORD} ${NAME}(?!\w|,|$)`,
    String.raw`^(?:export )?(?:const|let|var) ${NAME}(?!\w| = require\()`,
    // Methods.
    String.raw`^[ \t]{1,4}(?:[\w<>[\],?]+ )*[*#]?${NAME}(?:<[^(]*>)?\((?:[^'"]*\)[^=()]*\{|)$`,
  ].join('|'),
)
const NOT_A_NAME = new Set(['if', 'for', 'while', 'switch', 'catch', 'function', 'return', 'super'])
const HEADING = /^#{1,4} (.{1,80})/
const PREAMBLE = /^\s*(\/\/|\/\*|\*|#|@)/

export function declarationsIn(lines: readonly string[], isMarkdown: boolean): Declaration[] {
  const pattern = isMarkdown ? HEADING : DECLARATION
  const found: Declaration[] = []
  lines.forEach((text, line) => {
    const match = text.length > LONGEST_DECLARATION ? null : pattern.exec(text)
    // Joining makes a copy. A part cut from a string would keep the whole file in memory.
    const name = match && (match[1] ?? match[2] ?? match[3]!).split('').join('')
    if (!name || NOT_A_NAME.has(name)) return
    const isPublic = /^(export|pub|public|def|class|func|type|(async )?function)\b/.test(text)
    found.push({ name, line, isPublic: isPublic && !name.startsWith('_') })
  })
  return found
}

/** Every line is in one chunk. A declaration starts one, with its comments, unless the last is very short. */
export function cutIntoChunks(lines: readonly string[], declarations: readonly Declaration[]): Chunk[] {
  const sections = [{ start: 0, symbols: new Set<string>() }]
  let earliest = 0
  for (const { name, line } of declarations) {
    let start = line
    while (start > earliest && PREAMBLE.test(lines[start - 1]!)) start--
    if (start - sections.at(-1)!.start >= LINES.least) sections.push({ start, symbols: new Set() })
    sections.at(-1)!.symbols.add(name)
    earliest = line + 1
  }
  return sections.flatMap(({ start, symbols }, index) => {
    const length = (sections[index + 1]?.start ?? lines.length) - start
    const parts = Math.ceil(length / LINES.most)
    const boundary = (part: number) => start + Math.floor((length * part) / parts)
    return Array.from({ length: parts }, (_, part) => ({
      fromLine: boundary(part) + 1,
      toLine: boundary(part + 1),
      symbols: [...symbols],
    }))
  })
}
