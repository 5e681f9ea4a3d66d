import { encodeText } from '../../fs/text'

const ESCAPES: Record<string, string> = {
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
  '"': '"',
  '\\': '\\',
}

export type Quote = (path: string) => string

/** Git's C-style quoting. `core.quotepath` decides whether letters beyond ASCII are escaped too. */
export const quoting =
  (escapesLetters: boolean): Quote =>
  (path) => {
    const escaped = path.replace(escapesLetters ? /["\\]|[^ -~]/gu : /["\\\p{Cc}]/gu, (character) => {
      const codes = Array.from(encodeText(character), (byte) => byte.toString(8).padStart(3, '0'))
      return `\\${ESCAPES[character] ?? codes.join('\\')}`
    })
    return escaped === path ? path : `"${escaped}"`
  }

export function relativePath(path: string, cwd: string): string {
  const [names, here] = [path.split('/'), cwd ? cwd.split('/') : []]
  let shared = 0
  while (shared < here.length && shared < names.length - 1 && names[shared] === here[shared]) shared++
  return '../'.repeat(here.length - shared) + names.slice(shared).join('/') || './'
}

/** As in `src/{old => new}/index.ts`. */
export function describeRename(from: string, to: string): string {
  const [old, current] = [from.split('/'), to.split('/')]
  const shortest = Math.min(old.length, current.length)
  let [start, end] = [0, 0]
  while (start < shortest - 1 && old[start] === current[start]) start++
  while (end < shortest - (start ? start : 1) && old.at(-1 - end) === current.at(-1 - end)) end++
  const middle = (names: string[]) => names.slice(start, names.length - end).join('/')
  const change = `${middle(old)} => ${middle(current)}`
  return start + end === 0
    ? change
    : [...old.slice(0, start), `{${change}}`, ...old.slice(old.length - end)].join('/')
}

export const asLines = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('')
