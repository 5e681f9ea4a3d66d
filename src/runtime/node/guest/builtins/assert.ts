import { diffArrays } from 'diff'
import { format, inspect } from 'node-inspect-extracted'
import { nodeError } from '../errors'
import { excerpt, placesIn } from '../stack'
import { isDeepEqual, isLooselyEqual } from './deep-equal'

/** An error to throw, a function of the two values, or a format string and its arguments. */
type Message = unknown[]
type Members = Record<string, unknown>

interface Details {
  message?: string
  actual?: unknown
  expected?: unknown
  operator?: string
  /** Follows a message of the caller's, too. */
  diff?: string
}

const DIFF_TIMEOUT_MS = 1000

class AssertionError extends Error {
  constructor({ message, actual, expected, operator }: Details) {
    super(message ?? `${show(actual)} ${operator} ${show(expected)}`)
    Object.assign(this, {
      generatedMessage: message === undefined,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
    })
  }
}
Object.defineProperty(AssertionError, 'name', { value: 'AssertionError' })
AssertionError.prototype.name = 'AssertionError'

const show = (value: unknown) =>
  inspect(value, { depth: 1000, compact: false, sorted: true, maxArrayLength: null, breakLength: Infinity })

function raise([given, ...values]: Message, details: Details): never {
  if (given instanceof Error) throw given
  const text =
    typeof given === 'function' ? given(details.actual, details.expected) : format(given, ...values)
  const message = given === undefined ? details.message : details.diff ? `${text}\n${details.diff}` : text
  throw Object.assign(new AssertionError({ ...details, message }), {
    generatedMessage: given === undefined,
  })
}

function difference(actual: unknown, expected: unknown): string {
  const [ours, theirs] = [show(actual), show(expected)]
  if (!`${ours}${theirs}`.includes('\n') && ours.length + theirs.length <= 12)
    return `\n${ours} !== ${theirs}\n`
  const parts = diffArrays(ours.split('\n'), theirs.split('\n'), { timeout: DIFF_TIMEOUT_MS }) ?? [
    { removed: true, added: false, value: ours.split('\n') },
    { removed: false, added: true, value: theirs.split('\n') },
  ]
  const lines = parts.flatMap(({ added, removed, value }) =>
    value.map((line) => `${removed ? '+' : added ? '-' : ' '} ${line}`),
  )
  return `+ actual - expected\n\n${lines.join('\n')}\n`
}

/** An assertion about two values, and its opposite. */
function comparison<Name extends string>(
  name: Name,
  relation: string,
  holds: (actual: unknown, expected: unknown) => boolean,
) {
  const check =
    (operator: string, wanted: boolean) =>
    (...args: unknown[]) => {
      if (args.length < 2)
        throw nodeError(
          'ERR_MISSING_ARGS',
          'The "actual" and "expected" arguments must be specified',
          TypeError,
        )
      const [actual, expected, ...given] = args
      if (holds(actual, expected) === wanted) return
      const diff = wanted ? difference(actual, expected) : undefined
      const message = wanted
        ? `Expected values to be ${relation}:\n${diff}`
        : `Expected "actual" not to be ${relation} to:\n\n${show(expected)}\n`
      raise(given, {
        message,
        actual,
        expected,
        operator,
        diff: relation.includes('strictly') ? diff : undefined,
      })
    }
  const opposite = `not${name[0]!.toUpperCase()}${name.slice(1)}`
  return { [name]: check(name, true), [opposite]: check(opposite, false) } as Record<
    Name,
    (...args: unknown[]) => void
  >
}

function ok(value: unknown, ...given: Message): void {
  if (value) return
  const [place] = placesIn(new Error().stack)
  const line = place ? excerpt(place).split('\n')[0]!.trim() : ''
  raise(given, {
    message: `The expression evaluated to a falsy value:\n\n  ${line}\n`,
    actual: value,
    expected: true,
    operator: '==',
  })
}

const matcher =
  (operator: string, wanted: boolean) =>
  (text: unknown, pattern: RegExp, ...given: Message) => {
    if (!(pattern instanceof RegExp))
      throw nodeError(
        'ERR_INVALID_ARG_TYPE',
        'The "regexp" argument must be an instance of RegExp.',
        TypeError,
      )
    if (typeof text === 'string' && pattern.test(text) === wanted) return
    const message = `The input ${wanted ? 'did not' : 'was expected to not'} match the regular expression ${pattern}. Input:\n\n${show(text)}\n`
    raise(given, { message, actual: text, expected: pattern, operator })
  }

/** Why an error is not the one expected, if it is not. */
function mismatch(error: unknown, expected: unknown): string | undefined {
  if (expected instanceof RegExp) {
    return expected.test(String(error))
      ? undefined
      : `The input did not match the regular expression ${expected}. Input:\n\n${show(String(error))}\n`
  }
  if (typeof expected === 'function') {
    if (expected.prototype && error instanceof expected) return undefined
    if (expected === Error || expected.prototype instanceof Error) {
      return `The error is expected to be an instance of "${expected.name}". Received:\n\n${String(error)}`
    }
    return expected.call({}, error) === true
      ? undefined
      : `The validation function is expected to return "true". Caught:\n\n${String(error)}`
  }
  if (typeof expected !== 'object' || expected === null) return undefined
  const [got, wanted] = [Object(error), expected] as [Members, Members]
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])]
  const fits = (key: string) =>
    wanted[key] instanceof RegExp && typeof got[key] === 'string'
      ? wanted[key].test(got[key])
      : key in got && isDeepEqual(got[key], wanted[key], 'strict')
  const wrong = keys.filter((key) => !fits(key))
  const picked = (from: Members) => Object.fromEntries(wrong.map((key) => [key, from[key]]))
  return wrong.length > 0
    ? `The error is not as expected:\n${difference(picked(got), picked(wanted))}`
    : undefined
}

/** Holds the error, if there was one. */
type Outcome = [error?: unknown]

function outcomeOf(job: () => unknown): Outcome {
  if (typeof job !== 'function')
    throw nodeError('ERR_INVALID_ARG_TYPE', 'The "fn" argument must be of type function.', TypeError)
  try {
    job()
    return []
  } catch (error) {
    return [error]
  }
}

function settledOutcomeOf(job: PromiseLike<unknown> | (() => PromiseLike<unknown>)): PromiseLike<Outcome> {
  return (typeof job === 'function' ? job() : job).then(
    () => [],
    (error: unknown) => [error],
  )
}

function expectError(outcome: Outcome, operator: string, noun: string, [expected, given]: unknown[]): void {
  const message = outcome.length === 0 ? `Missing expected ${noun}.` : mismatch(outcome[0], expected)
  if (message)
    raise([typeof expected === 'string' ? expected : given], {
      message,
      actual: outcome[0],
      expected,
      operator,
    })
}

function expectNoError(outcome: Outcome, operator: string, noun: string, [expected]: unknown[]): void {
  if (outcome.length === 0) return
  if (mismatch(outcome[0], expected)) throw outcome[0]
  raise([], {
    message: `Got unwanted ${noun}: ${String(outcome[0])}`,
    actual: outcome[0],
    expected,
    operator,
  })
}

const shared = {
  ...comparison('strictEqual', 'strictly equal', Object.is),
  ...comparison('deepStrictEqual', 'strictly deep-equal', (a, b) => isDeepEqual(a, b, 'strict')),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', 'partially and strictly deep-equal', (a, b) =>
    isDeepEqual(a, b, 'partial'),
  ).partialDeepStrictEqual,
  AssertionError,
  ok,
  fail: (...given: Message) => raise(given, { message: 'Failed', operator: 'fail' }),
  match: matcher('match', true),
  doesNotMatch: matcher('doesNotMatch', false),
  throws: (job: () => unknown, ...rest: unknown[]) =>
    expectError(outcomeOf(job), 'throws', 'exception', rest),
  doesNotThrow: (job: () => unknown, ...rest: unknown[]) =>
    expectNoError(outcomeOf(job), 'doesNotThrow', 'exception', rest),
  rejects: async (job: Promise<unknown>, ...rest: unknown[]) =>
    expectError(await settledOutcomeOf(job), 'rejects', 'rejection', rest),
  doesNotReject: async (job: Promise<unknown>, ...rest: unknown[]) =>
    expectNoError(await settledOutcomeOf(job), 'doesNotReject', 'rejection', rest),
  ifError(value: unknown) {
    if (value === null || value === undefined) return
    const message = `ifError got unwanted exception: ${value instanceof Error ? value.message : show(value)}`
    raise([], { message, actual: value, expected: null, operator: 'ifError' })
  },
}

const flavour = (strictness: 'loose' | 'strict', equal: typeof Object.is) =>
  Object.assign(
    ok.bind(null),
    shared,
    comparison('equal', `${strictness}ly equal`, equal),
    comparison('deepEqual', `${strictness}ly deep-equal`, (a, b) => isDeepEqual(a, b, strictness)),
  )

const strict = flavour('strict', Object.is)

export const assert = Object.assign(flavour('loose', isLooselyEqual), {
  strict: Object.assign(strict, { strict }),
})
