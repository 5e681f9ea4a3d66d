import { expect, test } from 'vitest'
import { formatMoney, parseMoney } from '../src/money.js'

test('reads whole amounts, fractions and thousands', () => {
  expect(['12', '-0.5', '1,250.75'].map(parseMoney)).toEqual([1200, -50, 125075])
})

test('refuses a fraction of a cent', () => {
  expect(() => parseMoney('1.005')).toThrow('not an amount')
})

test('always writes two decimals', () => {
  expect(formatMoney(125050)).toBe('1,250.50')
})
