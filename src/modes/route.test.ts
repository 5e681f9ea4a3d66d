import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { route } from './route'
import { heldOut, tuning } from './route.fixture'

const misrouted = (labelled) =>
  Object.entries(labelled).flatMap(([label, messages]) => messages.filter((text) => route(text) !== label))

test('every message that the rules were tuned on goes where it is labelled', () => {
  expect(misrouted(tuning)).toEqual([])
})

test('at least 95% of the held-out messages go where they are labelled', () => {
  const total = Object.values(heldOut).flat().length
  expect(1 - misrouted(heldOut).length / total).toBeGreaterThanOrEqual(0.95)
})

test('letter case, line ends and curly quotes do not change the route', () => {
  const retyped = (text) => text.toUpperCase().replaceAll('\n', '\r\n').replaceAll("'", '’')
  for (const text of Object.values(tuning).flat()) expect(route(retyped(text)), text).toBe(route(text))
})

test('a question is found before or after a long pasted log', () => {
  const log = 'GET /health 200\n'.repeat(50_000)
  expect(route(`why is this so noisy?\n${log}`)).toBe('ask')
  expect(route(`${log}why is this so noisy?`)).toBe('ask')
})

test('no text is routed to Agent', async () => {
  const texts = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.lorem().map((words) => `/agent ${words}`),
  )
  await fc.assert(
    fc.property(texts, (text) => ['ask', 'plan', 'build'].includes(route(text))),
    { seed: 1 },
  )
})
