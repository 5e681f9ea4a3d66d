// What a test's context can check, beyond `node:assert`.
import { assert } from '../builtins/assert'
import { timerPromises } from '../builtins/timers'
import { refusing } from '../errors'

interface Mocked {
  mock: { calls: { arguments: unknown[] }[] }
}

const now = performance.now.bind(performance)

function nthCalledWith({ mock }: Mocked, nth: number, ...expected: unknown[]): void {
  const message = `Expected call ${nth} of mock function to have been called with:`
  assert.deepStrictEqual(mock.calls[nth - 1]?.arguments, expected, message)
}

export const ASSERTIONS = {
  ...Object.fromEntries(Object.entries(assert)),
  ...refusing('t.assert', "keep node:test's snapshots", 'snapshot fileSnapshot'),
  called: ({ mock }: Mocked) => assert(mock.calls.length > 0, 'Expected mock function to have been called'),
  callCount: ({ mock: { calls } }: Mocked, count: number) =>
    assert(
      calls.length === count,
      `Expected mock function to have been called ${count} times, but it was called ${calls.length} times`,
    ),
  nthCalledWith,
  lastCalledWith: (mocked: Mocked, ...expected: unknown[]) =>
    nthCalledWith(mocked, mocked.mock.calls.length, ...expected),
}

export async function waitFor(
  condition: () => unknown,
  { interval = 50, timeout = 1000 } = {},
): Promise<unknown> {
  for (const deadline = now() + timeout; ; await timerPromises.setTimeout(interval)) {
    try {
      return await condition()
    } catch (cause) {
      if (now() >= deadline) throw new Error('waitFor() timed out', { cause })
    }
  }
}

/** Throws unless a test failed as its `expectFailure` option says. */
export function checkExpectedFailure(expected: unknown, failure: { error: unknown } | undefined): void {
  if (!failure) throw new Error('test was expected to fail but passed')
  const isLabelled = typeof expected === 'object' && ('label' in expected! || 'match' in expected!)
  const rethrow = () => {
    throw failure.error
  }
  assert.throws(rethrow, isLabelled ? Reflect.get(expected, 'match') : expected)
}
