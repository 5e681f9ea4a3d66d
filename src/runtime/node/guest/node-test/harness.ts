import { process } from '../builtins/process'
import { setImmediate, setTimeout } from '../builtins/timers'
import { refusing } from '../errors'
import { say } from '../test-files'
import { ASSERTIONS, checkExpectedFailure, waitFor } from './checks'
import { createMockTracker } from './mock'

type Body = (context: object, done: (error?: unknown) => void) => unknown
type HookName = 'before' | 'after' | 'beforeEach' | 'afterEach'

interface Options {
  skip?: boolean | string
  todo?: boolean | string
  only?: boolean
  expectFailure?: unknown
  timeout?: number
  plan?: number
}

export interface Test {
  kind: 'test' | 'suite'
  name: string
  options: Options
  parent: Test | undefined
  children: Test[]
  hooks: Record<HookName, Body[]>
  notes: string[]
  /** Settles when the children added so far have run. */
  queue: Promise<unknown>
  /** A test that is still unfinished when the process ends has failed. */
  state: 'unfinished' | 'finished' | 'filtered'
  failure?: { error: unknown }
  ms: number
}

export interface Selection {
  only?: boolean
  names?: RegExp[]
  skipNames?: RegExp[]
  timeout?: number
}

interface Harness {
  module: object
  root: Test
  /** Waits for the tests declared so far, then runs the file's `after` hooks, which may be what lets it end. */
  finish(): Promise<unknown>
}

const HOOKS: HookName[] = ['before', 'after', 'beforeEach', 'afterEach']

const now = performance.now.bind(performance)

export const lineage = (test: Test): Test[] => (test.parent ? [...lineage(test.parent), test] : [test])

export const fullNameOf = (test: Test): string =>
  lineage(test)
    .slice(1)
    .map(({ name }) => name)
    .join(' > ')

export class TimeoutError extends Error {}

/** `node:test` for one file. `onFirstUse` is called when that file declares something. */
export function createHarness(selection: Selection, onFirstUse?: () => void): Harness {
  const root = newTest('suite', '', {}, undefined)
  let declaring = root
  let isUsed = false
  /** Each fails one of the bodies that are running, the innermost last. */
  const interrupts: ((error: unknown) => void)[] = []

  function use(): void {
    if (isUsed) return
    isUsed = true
    onFirstUse?.()
    root.queue = new Promise((start) => setImmediate(start))
    process.on('uncaughtException', (error) => (interrupts.at(-1) ?? ((it) => fail(root, it)))(error))
    process.once('beforeExit', () => void finish())
  }

  async function finish(): Promise<void> {
    await drain(root)
    for (const hook of root.hooks.after.splice(0)) await attempt(root, () => call(hook, root, {}))
  }

  function declare(kind: Test['kind'], parent: Test, args: unknown[], extra: Options): Promise<void> {
    use()
    const body = args.find((it) => typeof it === 'function') as Body | undefined
    const name = typeof args[0] === 'string' ? args[0] : body?.name || '<anonymous>'
    const test = newTest(kind, name, { ...args.find((it) => typeof it === 'object'), ...extra }, parent)
    parent.children.push(test)
    const run = kind === 'suite' ? collectSuite(test, body) : () => runTest(test, body)
    const done = parent.queue.then(async () => {
      if (!isSelected(test)) return void (test.state = 'filtered')
      const start = now()
      if (!test.options.skip) await attempt(test, () => enter(parent).then(run))
      Object.assign(test, { state: 'finished', ms: now() - start })
    })
    parent.queue = done
    // A suite's children wait for its body, so that body must not wait for them.
    return parent.kind === 'suite' && parent !== root ? Promise.resolve() : done
  }

  function collectSuite(suite: Test, body: Body | undefined): () => Promise<void> {
    const { promise: opened, resolve: open } = Promise.withResolvers<void>()
    const context = { name: suite.name }
    suite.queue = opened
    const collected = suite.options.skip
      ? undefined
      : attempt(suite, () => within(suite, () => body?.(context, () => {})))
    return async () => {
      await collected
      open()
      await drain(suite)
      await runHooks(suite, 'after', suite, context)
    }
  }

  async function runTest(test: Test, body: Body | undefined): Promise<void> {
    const ended = new AbortController()
    const mock = createMockTracker()
    let assertions = 0
    const counted =
      (check: unknown) =>
      (...args: unknown[]) => (assertions++, (check as (...all: unknown[]) => unknown)(...args))
    const context = {
      ...hookSetters(() => test),
      name: test.name,
      fullName: fullNameOf(test),
      filePath: process.argv[1],
      attempt: 0,
      get passed() {
        return !test.failure
      },
      get error() {
        return test.failure?.error ?? null
      },
      signal: ended.signal,
      mock,
      assert: Object.fromEntries(Object.entries(ASSERTIONS).map(([name, check]) => [name, counted(check)])),
      waitFor,
      log: (message: string) => say(`ℹ ${message}`),
      test: declarer('test', () => test),
      plan: (count: number) => void (test.options.plan = count),
      skip: (reason?: string) => void (test.options.skip = reason ?? true),
      todo: (reason?: string) => void (test.options.todo = reason ?? true),
      diagnostic: (note: string) => void test.notes.push(note),
    }
    const above = lineage(test.parent!)
    await attempt(test, async () => {
      for (const owner of above) await runHooks(owner, 'beforeEach', test, context)
      if (body) await call(body, test, context)
      await drain(test)
      const { plan } = test.options
      const made = assertions + test.children.length
      if (plan !== undefined && plan !== made)
        throw new Error(`plan expected ${plan} assertions but received ${made}`)
    })
    if (test.options.expectFailure) {
      const { failure } = test
      test.failure = undefined
      await attempt(test, () => checkExpectedFailure(test.options.expectFailure, failure))
    }
    for (const owner of above.toReversed())
      await attempt(test, () => runHooks(owner, 'afterEach', test, context))
    await attempt(test, () => runHooks(test, 'after', test, context))
    mock.reset()
    ended.abort()
  }

  /** Runs the `before` hooks that have not run yet. If one fails, so does every test under it. */
  const entered = new Map<Test, Promise<void>>()
  function enter(test: Test): Promise<void> {
    const hooks = test.hooks.before.splice(0)
    const entering = (entered.get(test) ?? Promise.resolve()).then(async () => {
      for (const hook of hooks) await call(hook, test, { name: test.name })
    })
    entered.set(test, entering)
    return entering
  }

  async function runHooks(owner: Test, name: HookName, test: Test, context: object): Promise<void> {
    for (const hook of owner.hooks[name]) await call(hook, test, context)
  }

  async function call(body: Body, test: Test, context: object): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<unknown>()
    const limit =
      lineage(test).findLast(({ options }) => options.timeout)?.options.timeout ?? selection.timeout
    const timer =
      limit && limit < Infinity
        ? setTimeout(() => reject(new TimeoutError(`test timed out after ${limit}ms`)), limit)
        : undefined
    const done = (error: unknown) => (error ? reject(error) : resolve(undefined))
    interrupts.push(reject)
    Promise.try(() => within(test, () => body.call(context, context, done))).then(
      body.length > 1 ? undefined : resolve,
      reject,
    )
    try {
      await promise
    } finally {
      timer?.close()
      interrupts.splice(interrupts.indexOf(reject), 1)
    }
  }

  function within<Result>(test: Test, job: () => Result): Result {
    const outer = declaring
    declaring = test
    try {
      return job()
    } finally {
      declaring = outer
    }
  }

  function isSelected(test: Test): boolean {
    if (test.kind === 'suite') return test.children.length === 0 || test.children.some(isSelected)
    const line = lineage(test).slice(1)
    const names = [...line.map(({ name }) => name), line.map(({ name }) => name).join(' ')]
    const matches = (pattern: RegExp) => names.some((name) => pattern.test(name))
    if (selection.only && !line.some(({ options }) => options.only)) return false
    return (selection.names?.some(matches) ?? true) && !selection.skipNames?.some(matches)
  }

  function declarer(kind: Test['kind'], parent: () => Test) {
    const variant =
      (extra: Options) =>
      (...args: unknown[]) =>
        declare(kind, parent(), args, extra)
    return Object.assign(variant({}), {
      skip: variant({ skip: true }),
      todo: variant({ todo: true }),
      only: variant({ only: true }),
      expectFailure: variant({ expectFailure: true }),
    })
  }

  function hookSetters(owner: () => Test): object {
    return Object.fromEntries(
      HOOKS.map((name) => [name, (hook: Body) => void (use(), owner().hooks[name].push(hook))]),
    )
  }

  const [test, suite] = [declarer('test', () => declaring), declarer('suite', () => declaring)]
  const mock = Object.assign(createMockTracker(), refusing('mock', 'mock modules in node:test', 'module'))
  const members = {
    ...hookSetters(() => declaring),
    ...refusing('test', 'run test files from code', 'run'),
    ...refusing('test', 'tell which test is running', 'getTestContext'),
    mock,
  }
  return { root, finish, module: Object.assign(test, members, { test, it: test, suite, describe: suite }) }
}

function newTest(kind: Test['kind'], name: string, options: Options, parent: Test | undefined): Test {
  const hooks = { before: [], after: [], beforeEach: [], afterEach: [] }
  return {
    kind,
    name,
    options,
    parent,
    hooks,
    children: [],
    notes: [],
    queue: Promise.resolve(),
    state: 'unfinished',
    ms: 0,
  }
}

function fail(test: Test, error: unknown): void {
  test.failure ??= { error }
}

const attempt = (test: Test, job: () => unknown): Promise<unknown> =>
  Promise.try(job).catch((error) => fail(test, error))

/** A child may add siblings while it runs. */
async function drain(test: Test): Promise<void> {
  for (let waited; waited !== test.queue;) await (waited = test.queue)
}
