import { expect, test } from 'vitest'
import { pagedDiff, rowsOn } from './diff-rows'

const shown = (before, after) =>
  pagedDiff(before, after)
    .pages.flatMap(rowsOn)
    .map((row) => `${row.oldLine ?? ''}|${row.newLine ?? ''}|${row.sign}${row.text}`)

test('rows carry their line numbers, and say how much is skipped', () => {
  expect(shown('a\nb\nc\nd\ne\nf\n', 'a\nb\nc\nd\ne\nF\nG\n')).toEqual([
    '||\\2 unchanged lines',
    '3|3| c',
    '4|4| d',
    '5|5| e',
    '6||-f',
    '|6|+F',
    '|7|+G',
  ])
})

test('a new file starts at line 1', () => {
  expect(shown('', 'a\n')).toEqual(['|1|+a'])
})
