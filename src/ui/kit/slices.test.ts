import { createRoot } from 'solid-js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { inSlices } from './slices'

function started(steps) {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  let done = 0
  vi.spyOn(performance, 'now').mockImplementation(() => done * 6)
  function* work() {
    while (++done < steps) yield
    return 'result'
  }
  return createRoot((dispose) => ({ ...inSlices(work()), dispose, done: () => done }))
}

test('short work has its result at once', () => {
  expect(started(2).result()).toBe('result')
})

test('long work goes on in later tasks', () => {
  const { result, whenDone, done } = started(9)
  const seen = []
  whenDone(() => seen.push(result()))
  expect([result(), done()]).toEqual([undefined, 2])
  vi.runAllTimers()
  expect(seen).toEqual(['result'])
})

test('work stops with its owner', () => {
  const { dispose, done } = started(9)
  dispose()
  vi.runAllTimers()
  expect(done()).toBe(2)
})
