import { expect, test } from 'vitest'
import { allocate } from '../src/allocate.js'

test('loses no cent to rounding', () => {
  expect(allocate(100, [1, 1, 1])).toEqual([34, 33, 33])
})

test('gives the spare cent to the part that rounding hurt most', () => {
  expect(allocate(100, [1, 2])).toEqual([33, 67])
})

test('refuses weights that are all zero', () => {
  expect(() => allocate(100, [0, 0])).toThrow('above zero')
})
