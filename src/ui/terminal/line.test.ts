import { expect, test } from 'vitest'
import { FOLDER } from '../../fs/entry'
import { Tree } from '../../fs/tree'
import { complete } from './complete'
import { edit, keysIn, lineOf, positionAfter } from './line'

const [LEFT, BACKSPACE, DELETE, HOME, CTRL_W] = ['\x1b[D', '\x7f', '\x1b[3~', '\x1b[H', '\x17']

test.each([
  [`ac${LEFT}b`, 'ab|c'],
  [`a👨‍👩‍👧e\u0301${BACKSPACE}${BACKSPACE}`, 'a|'],
  [`ab${HOME}${LEFT}${BACKSPACE}${DELETE}`, '|b'],
  [`git commit -m  ${CTRL_W}${CTRL_W}`, 'git |'],
  ['a\x1b[15~b', 'ab|'],
  ['\x1b[200~one\r\ttwo\x03\r\x1b[201~', 'one\n\ttwo|'],
])('typing %j leaves %j', (data, expected) => {
  const { before, after } = keysIn(data).reduce(edit, lineOf(''))
  expect(`${before}|${after}`).toBe(expected)
})

test('the cursor wraps as the terminal does, wide characters and line ends included', () => {
  const at = (text) => Object.values(positionAfter(text, 4))
  expect(['abcd', 'abcde', 'abc日', 'e\u0301\nx'].map(at)).toEqual([
    [0, 4],
    [1, 1],
    [1, 2],
    [1, 1],
  ])
})

const file = { mode: 'file', hash: 'h', size: 0 }
const tree = Tree.empty.apply([
  ...['src/main.ts', 'src/math.ts', 'a $(b);.txt', '.env'].map((path) => ({ path, after: file })),
  { path: 'docs', after: FOLDER },
])

test.each([
  ['gi', 't '],
  ['ls | gr', 'ep '],
  ['cd d', 'ocs/'],
  ['cat src/m', 'a'],
  ['cat < docs/../src/mai', 'n.ts '],
  ['cat a', '\\ \\$\\(b\\)\\;.txt '],
  ['cat .e', 'nv '],
  ['cat /etc/', ''],
])('Tab after %j adds %j', (before, insert) => {
  expect(complete(before, { tree, cwd: '/project', commands: ['git', 'grep'] }).insert).toBe(insert)
})
