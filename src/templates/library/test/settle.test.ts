import { expect, test } from 'vitest'
import { balances, settle } from '../src/settle.js'

const trip = [
  { paidBy: 'Ana', amount: 9000, shares: { Ana: 1, Ben: 1, Chi: 1 } },
  { paidBy: 'Ben', amount: 2000, shares: { Ben: 1, Chi: 1 } },
]

test('credits the payer and charges each share', () => {
  expect(Object.fromEntries(balances(trip))).toEqual({ Ana: 6000, Ben: -2000, Chi: -4000 })
})

test('pays the largest debt first', () => {
  expect(settle(balances(trip))).toEqual([
    { from: 'Chi', to: 'Ana', amount: 4000 },
    { from: 'Ben', to: 'Ana', amount: 2000 },
  ])
})
