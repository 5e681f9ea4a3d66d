import { createPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseSuggestion, patched } from './suggestion'

const HEADER = '--- a/f.txt\n+++ b/f.txt\n'
const apply = (diff, text) => {
  const bytes = patched(parseSuggestion(diff)[0], text === undefined ? undefined : Buffer.from(text))
  return bytes && Buffer.from(bytes).toString()
}

test('a hunk is placed by its text, whatever its header counts', () => {
  expect(apply(`${HEADER}@@ -40,9 +40,1 @@\n a\n-b\n+$& B`, 'x\na\nb\n')).toBe('x\na\n$& B\n')
})

test('a BOM and CRLF stay', () => {
  expect(apply(`${HEADER}@@ ... @@\n-é\n+ő\n b`, '\uFEFFé\r\nb\r\n')).toBe('\uFEFFő\r\nb\r\n')
})

test('a hunk that fits twice needs the right line number', () => {
  expect(apply(`${HEADER}@@ -3 +3 @@\n-a\n+A`, 'a\nb\na\n')).toBe('a\nb\nA\n')
  expect(() => apply(`${HEADER}@@ -2 +2 @@\n-a\n+A`, 'a\nb\na\n')).toThrow('more than one place')
})

test('a diff is refused where the file has moved on, or has the change already', () => {
  expect(() => apply(`${HEADER}@@\n-a\n+b`, 'aa\n')).toThrow('does not hold')
  expect(() => apply(`${HEADER}@@\n a\n+b`, 'a\nb\n')).toThrow('already has')
})

test('files are created and deleted, but nothing that the diff does not show is lost', () => {
  const [create, remove] = [
    '--- /dev/null\n+++ b/f.txt\n@@ -0,0 +1 @@\n+a',
    '--- a/f.txt\n+++ /dev/null\n@@\n-a',
  ]
  expect(apply(create, undefined)).toBe('a\n')
  expect(() => apply(create, 'mine')).toThrow('already exists')
  expect(apply(remove, 'a\n')).toBeNull()
  expect(() => apply(remove, 'a\nmine\n')).toThrow('holds more')
})

test('a diff that names no file, renames one or skips lines offers nothing to apply', () => {
  for (const diff of ['-a\n+b', '--- a/x\n+++ b/y\n@@\n-a\n+b', `${HEADER}@@\n-a\n+b\n...\n-c`])
    expect(parseSuggestion(diff)).toEqual([])
})

test('a correct diff gives the text that it was made from', async () => {
  const text = fc
    .uniqueArray(fc.nat(30), { minLength: 1, maxLength: 30, size: 'max' })
    .map((numbers) => numbers.sort((a, b) => a - b).join('\n'))
  const texts = fc.tuple(text, fc.constantFrom('', '\n')).map((parts) => parts.join(''))
  const property = fc.property(texts, texts, (before, after) => {
    expect(apply(createPatch('f.txt', before, after), before)).toBe(after)
  })
  await fc.assert(property, { seed: 1, numRuns: 500 })
})
