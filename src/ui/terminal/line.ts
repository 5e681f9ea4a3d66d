/** The command being typed: the text on each side of the cursor. */
export interface Line {
  before: string
  after: string
}

export const lineOf = (text: string): Line => ({ before: text, after: '' })

const graphemes = new Intl.Segmenter()

const lastCharacter = (text: string) =>
  graphemes.segment(text).containing(text.length - 1)?.segment.length ?? 0
const firstCharacter = (text: string) => graphemes.segment(text).containing(0)?.segment.length ?? 0
const lastWord = (text: string) => text.length - text.trimEnd().search(/(?<!\S)\S*$/)
const firstWord = (text: string) => /^\s*\S*/.exec(text)![0].length

function move({ before, after }: Line, by: number): Line {
  const [text, cursor] = [before + after, before.length + by]
  return { before: text.slice(0, cursor), after: text.slice(cursor) }
}

const cutBefore = (line: Line, length: number): Line => ({ ...line, before: move(line, -length).before })

const EDITS: [keys: string[], edit: (line: Line) => Line][] = [
  [['\x1b[D', '\x02'], (line) => move(line, -lastCharacter(line.before))],
  [['\x1b[C', '\x06'], (line) => move(line, firstCharacter(line.after))],
  [['\x1b[1;5D', '\x1b[1;3D', '\x1bb'], (line) => move(line, -lastWord(line.before))],
  [['\x1b[1;5C', '\x1b[1;3C', '\x1bf'], (line) => move(line, firstWord(line.after))],
  [['\x1b[H', '\x01'], (line) => move(line, -line.before.length)],
  [['\x1b[F', '\x05'], (line) => move(line, line.after.length)],
  [['\x7f'], (line) => cutBefore(line, lastCharacter(line.before))],
  [['\x17', '\b', '\x1b\x7f'], (line) => cutBefore(line, lastWord(line.before))],
  [['\x15'], (line) => ({ ...line, before: '' })],
  [['\x1b[3~', '\x04'], (line) => ({ ...line, after: line.after.slice(firstCharacter(line.after)) })],
  [['\x1b\r'], (line) => ({ ...line, before: `${line.before}\n` })],
]

// oxlint-disable-next-line no-control-regex -- Keys arrive as control characters.
const KEY = /\x1b\[200~.*?\x1b\[201~|\x1b\[[\d;]*[A-Z~]|\x1b.|\P{Cc}+|./gsu

/** Splits what the terminal sends into keys, runs of text, and whole pastes. */
export const keysIn = (data: string): string[] => data.match(KEY) ?? []

/** The line after an editing key, typed text or a paste. Any other key leaves it as it is. */
export function edit(line: Line, key: string): Line {
  if (key.startsWith('\x1b[200~')) {
    const pasted = key.slice(6, -6).replaceAll('\r', '\n')
    return { ...line, before: line.before + pasted.replace(/(?![\n\t])\p{Cc}/gu, '').replace(/\n$/, '') }
  }
  if (!/^\p{Cc}/u.test(key)) return { ...line, before: line.before + key }
  return EDITS.find(([keys]) => keys.includes(key))?.[1](line) ?? line
}

const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\u{20000}-\u{3fffd}]/u

/** Where the cursor is after `text`, if lines wrap at `columns`. A full row leaves it at `columns`. */
export function positionAfter(text: string, columns: number): { row: number; column: number } {
  let [row, column] = [0, 0]
  for (const character of text) {
    const width = /[\p{Mn}\p{Cf}\n]/u.test(character) ? 0 : WIDE.test(character) ? 2 : 1
    if (character === '\n' || column + width > columns) [row, column] = [row + 1, 0]
    column += width
  }
  return { row, column }
}
