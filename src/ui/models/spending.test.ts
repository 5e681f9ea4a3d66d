import { expect, test } from 'vitest'
import { chargesIn, contextUsed, formatCost, formatTokens, totalOf } from './spending'

const usage = (cost) => ({ input: 100, output: 10, cacheRead: 40, cacheWrite: 0, cost })
const reply = (cost) => ({ type: 'assistant', usage: usage(cost) })

test('subagents, summaries and rewound replies all count', () => {
  const log = [
    reply(1),
    { type: 'rewind' },
    { type: 'result', card: { kind: 'subagent', entries: [reply(2)] } },
    { type: 'compaction', spent: { usage: usage(4) } },
    { type: 'compaction' },
  ]
  expect(totalOf(chargesIn(log))).toMatchObject({ requests: 3, input: 300, cacheRead: 120, cost: 7 })
})

test.each([
  [[reply(0)], '$0'],
  [[reply(0.00001)], '<$0.0001'],
  [[reply(0.0123), reply(1)], '$1.01'],
  [[reply(undefined)], 'cost unknown'],
  [[reply(0.0123), { type: 'assistant' }], '$0.0123 + unknown'],
])('an unknown or tiny cost never shows as zero (%#)', (log, shown) => {
  expect(formatCost(totalOf(chargesIn(log)))).toBe(shown)
})

test('the context in use is that of the last counted reply, until a compaction', () => {
  expect(contextUsed([reply(0), { type: 'assistant' }])).toBe(110)
  expect(contextUsed([reply(0), { type: 'compaction' }])).toBeUndefined()
})

test('token counts keep three digits', () => {
  expect([999, 1000, 12_345, 999_600, 1_048_576].map(formatTokens)).toEqual([
    '999',
    '1k',
    '12.3k',
    '1M',
    '1.05M',
  ])
})
