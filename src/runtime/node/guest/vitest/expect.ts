import {
  addCustomEqualityTesters,
  ASYMMETRIC_MATCHERS_OBJECT,
  chai,
  ChaiStyleAssertions,
  customMatchers,
  getState,
  JestAsymmetricMatchers,
  JestChaiExpect,
  JestExtend,
  setState,
  type ExpectStatic,
  type MatcherState,
} from '@vitest/expect'
import { getCurrentTest, type Test } from '@vitest/runner'
import { addSerializer } from '@vitest/snapshot'
import { addSnapshotMatchers } from './snapshots'
import { retry, type WaitOptions } from './vi'

type Chain = Record<string, unknown> & { withTest(test: Test): Chain; withContext(context: object): Chain }

for (const plugin of [JestExtend, JestChaiExpect, ChaiStyleAssertions, JestAsymmetricMatchers])
  chai.use(plugin)
addSnapshotMatchers()

export const FRESH_STATE: Partial<MatcherState> = {
  assertionCalls: 0,
  isExpectingAssertions: false,
  expectedAssertionsNumber: null,
}

/** An `expect` for one test, or without one for whichever is running. */
export function createExpect(test?: Test): ExpectStatic {
  function begin(value: unknown, message?: string): Chain {
    const assertion = chai.expect(value, message) as unknown as Chain
    const owner = test ?? getCurrentTest()
    return owner ? assertion.withTest(owner) : assertion
  }
  const count = () => setState({ assertionCalls: getState(expect).assertionCalls + 1 }, expect)
  const check = (value: unknown, message?: string) => (count(), begin(value, message))

  /** Records a chain such as `.not.toBe(1)`, and replays it on each new value. */
  function poll(read: () => unknown, options: WaitOptions, path: string[]): unknown {
    return new Proxy(() => {}, {
      get: (_, name: string) => poll(read, options, [...path, name]),
      apply: (_, __, args: unknown[]) =>
        retry(async () => {
          const chain = path.slice(0, -1).reduce((it, name) => it[name] as Chain, begin(await read()))
          return Reflect.apply(chain[path.at(-1)!] as () => unknown, chain, args)
        }, options),
    })
  }

  const expect: ExpectStatic = Object.assign(
    check,
    chai.expect,
    Reflect.get(globalThis, ASYMMETRIC_MATCHERS_OBJECT),
    {
      assert: chai.assert,
      getState: () => getState(expect),
      setState: (state: Partial<MatcherState>) => setState(state, expect),
      extend: (matchers: object) => Reflect.get(chai.expect, 'extend')(expect, matchers),
      addEqualityTesters: addCustomEqualityTesters,
      addSnapshotSerializer: addSerializer,
      soft: (value: unknown, message?: string) => check(value, message).withContext({ soft: true }),
      poll: (read: () => unknown, options: WaitOptions = {}) => (count(), poll(read, options, [])),
      unreachable: (message?: string) =>
        chai.assert.fail(`expected ${message ? `"${message}" ` : ''}not to be reached`),
      assertions: (expected: number) => setState({ expectedAssertionsNumber: expected }, expect),
      hasAssertions: () => setState({ isExpectingAssertions: true }, expect),
    },
  )
  setState({ ...FRESH_STATE, currentTestName: test?.fullTestName }, expect)
  expect.extend(customMatchers)
  return expect
}

/** Throws if a test made fewer or more assertions than it said it would. */
export function checkAssertionCount(expect: ExpectStatic, needsSome = false): void {
  const { assertionCalls, expectedAssertionsNumber, isExpectingAssertions } = getState(expect)
  if (typeof expectedAssertionsNumber === 'number' && assertionCalls !== expectedAssertionsNumber) {
    throw new Error(
      `expected number of assertions to be ${expectedAssertionsNumber}, but got ${assertionCalls}`,
    )
  }
  if ((isExpectingAssertions || needsSome) && assertionCalls === 0) {
    throw new Error('expected any number of assertion, but got none')
  }
}
