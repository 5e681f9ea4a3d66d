import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { replaceText, rewriteText } from './edit'
import { plainText } from './text'

const edit = (file, oldText, newText, replaceAll = false) =>
  Buffer.from(replaceText(Buffer.from(file), { oldText, newText, replaceAll }).bytes)

test.each([
  ['dollar signs are stored literally', 'a = 1', '1', '$& $$ $1', 'a = $& $$ $1'],
  ['CRLF stays when the edit uses LF', 'a\r\nb\r\nc\r\n', 'a\nb', 'a\nB\nB2', 'a\r\nB\r\nB2\r\nc\r\n'],
  ['LF stays when the edit uses CRLF', 'a\nb\n', 'a\r\nb', 'a\r\nB', 'a\nB\n'],
  ['mixed line ends stay on the other lines', 'a\r\nb\nc\r\nd\r\n', 'c', 'C', 'a\r\nb\nC\r\nd\r\n'],
  ['a BOM and accents stay', '\uFEFFé ő 😀\nlet a\n', 'let a', 'let b', '\uFEFFé ő 😀\nlet b\n'],
  ['the first line can be edited behind a BOM', '\uFEFFa\n', 'a', 'b', '\uFEFFb\n'],
  ['a missing last line end stays missing', 'a\r\nb', 'b', 'c', 'a\r\nc'],
  ['a decomposed accent matches a composed one', 'cafe\u0301 = 1', 'café = 1', 'tea', 'tea'],
  ['a lone carriage return stays', 'a\rb\nc\n', 'c', 'd', 'a\rb\nd\n'],
])('%s', (_, file, oldText, newText, expected) =>
  expect(edit(file, oldText, newText)).toEqual(Buffer.from(expected)),
)

test('bytes that are not UTF-8 stay, on the edited line too', () => {
  const latin1 = (text) => Buffer.from(text, 'latin1')
  expect(edit(latin1('é\nx = 1 // café\n'), 'x = 1', 'x = 2')).toEqual(latin1('é\nx = 2 // café\n'))
})

test('an edit that would damage bytes that are not UTF-8 is refused', () =>
  expect(() => edit(Buffer.from('é and è\n', 'latin1'), '\uFFFD and ', '')).toThrow('not UTF-8'))

test('spaces for tabs are refused with the text to copy', () =>
  expect(() => edit('if (a) {\n\treturn 1\n}\n', 'if (a) {\n  return 1\n}', 'x')).toThrow(
    /whitespace differs \(the file indents with tabs\).*line 1.*\nif \(a\) \{\n\treturn 1/,
  ))

test('a near miss shows the nearest lines', () =>
  expect(() => edit('one\nconst total = price * count\n', 'const total = price * amount', 'x')).toThrow(
    /line 2.*\nconst total = price \* count/,
  ))

test('an ambiguous match names its lines, unless all are to be replaced', () => {
  expect(() => edit('x\ny\nx\n', 'x', 'z')).toThrow('lines 1, 3')
  expect(() => edit('aaa', 'aa', 'b')).toThrow('more than once')
  expect(String(edit('x\ny\nx\n', 'x', 'z', true))).toBe('z\ny\nz\n')
})

test('an empty or unchanged edit is refused', () => {
  expect(() => edit('a', '', 'b')).toThrow('use write_file')
  expect(() => edit('a', 'a', 'a')).toThrow('nothing to change')
})

const line = fc.array(fc.constantFrom([0x61], [0x09], [0xc3, 0xa9], [0xe9], [0x24, 0x26], [0xff]), {
  maxLength: 4,
})
const lines = fc
  .array(fc.tuple(line, fc.constantFrom([10], [13, 10], [13, 13, 10])), { maxLength: 6 })
  .map((it) => it.flat(3))
const bom = fc.constantFrom([], [0xef, 0xbb, 0xbf])

test('an edit changes no byte outside its line, in any encoding', () =>
  fc.assert(
    fc.property(bom, lines, lines, (mark, above, below) => {
      const file = (word) => Buffer.from([...mark, ...above, ...Buffer.from(word), ...below])
      const edited = edit(file('OLD\n'), 'OLD', 'NEW')
      expect([file('NEW\n'), file('NEW\r\n')]).toContainEqual(edited)
    }),
    { seed: 1, numRuns: 2000 },
  ))

test('any text is replaced where it matches exactly once, whatever the line ends, and refused elsewhere', async () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom('a', 'é', '\n', ' ', '$&'), maxLength })
  let made = 0
  await fc.assert(
    fc.property(text(10), text(3), text(3), fc.constantFrom('\n', '\r\n'), (body, oldText, newText, end) => {
      const plain = `first\n${body}`
      const file = plain.replaceAll('\n', end)
      const at = plain.indexOf(oldText)
      const isOnce = at !== -1 && at === plain.lastIndexOf(oldText)
      if (!isOnce || oldText === newText) {
        expect(() => edit(file, oldText, newText)).toThrow()
        return
      }
      const expected = plain.replace(oldText, () => newText).replaceAll('\n', end)
      expect(String(edit(file, oldText, newText))).toBe(expected)
      made++
    }),
    { seed: 1, numRuns: 2000 },
  )
  expect(made).toBeGreaterThan(100)
})

test('saving a file with its own text changes no byte', () =>
  fc.assert(
    fc.property(bom, lines, (mark, body) => {
      const file = Buffer.from([...mark, ...body])
      expect(Buffer.from(rewriteText(file, plainText(file)))).toEqual(file)
    }),
    { seed: 1, numRuns: 2000 },
  ))
