// Edits splice bytes, so line ends, a BOM and bytes that are not UTF-8 stay as they were.
import { diffArrays } from 'diff'
import { concatBytes } from './entry'
import { checkFileSize } from './limits'
import { nearestMatch } from './nearest-match'
import { byteLines, byteString, encodeText, plainText, withLineFeeds } from './text'

export interface Replacement {
  oldText: string
  newText: string
  replaceAll?: boolean
}

const BOM = encodeText('\uFEFF')
const DIFF_TIMEOUT_MS = 200

/** Replaces exact text, whichever line ends the file or the text has. Its errors say how to fix the call. */
export function replaceText(bytes: Uint8Array, edit: Replacement): { bytes: Uint8Array; lines: number[] } {
  const [oldText = '', newText = ''] = [edit.oldText, edit.newText].map(asPlainText)
  if (oldText === '') throw new Error('old_text is empty. To create or replace a whole file, use write_file.')
  if (oldText === newText)
    throw new Error('old_text and new_text are the same, so there is nothing to change.')

  const text = plainText(bytes)
  // An accent may be stored as one character or two, and a model cannot see which.
  const spelling = [oldText, oldText.normalize('NFC'), oldText.normalize('NFD')].find((it) =>
    text.includes(it),
  )
  if (spelling === undefined)
    throw new Error(`old_text was not found. ${nearestMatch(text, oldText, newText)}`)

  const pieces = text.split(spelling)
  const lines = matchLines(pieces, spelling)
  const overlapsItself = text.includes(spelling, pieces[0]!.length + 1)
  if (overlapsItself && !edit.replaceAll) {
    const places = lines.length > 1 ? ` (lines ${lines.slice(0, 10).join(', ')})` : ''
    throw new Error(
      `old_text matches more than once${places}. Add surrounding lines to make it unique, or set replace_all.`,
    )
  }
  checkFileSize('The edited file', bytes.length + lines.length * (newText.length - spelling.length))
  return { bytes: rewriteText(bytes, pieces.join(newText)), lines }
}

/** The bytes for a file's new text. Unchanged lines keep their bytes; new lines follow the file's line ends. */
export function rewriteText(original: Uint8Array, newText: string): Uint8Array {
  const hasBom = BOM.every((byte, index) => original[index] === byte)
  const body = hasBom ? original.subarray(BOM.length) : original
  const [oldText, text] = [plainText(original), asPlainText(newText)]
  const raw = byteString(body)
  const [crlf, all] = [raw.split('\r\n').length - 1, raw.split('\n').length - 1]
  const encode = (plain: string) => encodeText(crlf * 2 > all ? plain.replaceAll('\n', '\r\n') : plain)

  const isUniform = byteString(encode(oldText)) === raw
  const parts = isUniform ? [encode(text)] : spliceLines(body, oldText, text, encode)
  return concatBytes(hasBom ? [BOM, ...parts] : parts)
}

/** For a file with mixed line ends or bytes that are not UTF-8, which its text cannot give back. */
function spliceLines(body: Uint8Array, oldText: string, text: string, encode: (text: string) => Uint8Array) {
  const oldBytes = byteLines(body).map((line) => line.bytes)
  const [oldLines, newLines] = [splitLines(oldText), splitLines(text)]
  const hunks = diffArrays(oldLines, newLines, { timeout: DIFF_TIMEOUT_MS }) ?? [
    { removed: true, added: false, value: oldLines },
    { removed: false, added: true, value: newLines },
  ]

  const parts: Uint8Array[] = []
  let position = 0
  let removed: Uint8Array = new Uint8Array()
  for (const hunk of hunks) {
    if (hunk.added) {
      parts.push(keepForeignBytes(removed, hunk.value.join(''), encode))
    } else {
      const bytes = concatBytes(oldBytes.slice(position, (position += hunk.value.length)))
      if (!hunk.removed) parts.push(bytes)
      removed = hunk.removed ? bytes : new Uint8Array()
    }
  }
  return parts
}

/** Bytes that are not UTF-8 show as U+FFFD. Where a changed line still has them all, they are put back. */
function keepForeignBytes(
  removed: Uint8Array,
  added: string,
  encode: (text: string) => Uint8Array,
): Uint8Array {
  const pieces = added.split(/[^\0-\x7f]*\uFFFD[^\0-\x7f]*/)
  const runs = [...byteString(removed).matchAll(/[^\0-\x7f]+/g)]
    .map(({ 0: run, index }) => removed.subarray(index, index + run.length))
    .filter((run) => plainText(run).includes('\uFFFD'))
  if (pieces.length === 1 || runs.length === 0) return encode(added)

  const shown = added.match(/[^\0-\x7f]*\uFFFD[^\0-\x7f]*/g)!
  if (shown.length !== runs.length || shown.some((run, index) => run !== plainText(runs[index]!))) {
    throw new Error('This file is not UTF-8, and the change would damage the characters shown as \uFFFD.')
  }
  return concatBytes(pieces.flatMap((piece, index) => [encode(piece), runs[index] ?? new Uint8Array()]))
}

const asPlainText = (text: string): string => withLineFeeds(text).replace(/^\uFEFF/, '')

const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

const countLineFeeds = (text: string): number => text.split('\n').length - 1

/** The line, from 1, on which each match starts. */
function matchLines(pieces: string[], match: string): number[] {
  const height = countLineFeeds(match)
  let line = 1 - height
  return pieces.slice(0, -1).map((piece) => (line += height + countLineFeeds(piece)))
}
