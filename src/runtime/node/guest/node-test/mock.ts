import { install, type Clock, type FakeMethod } from '@sinonjs/fake-timers'
import { nodeError } from '../errors'

type AnyFunction = (this: unknown, ...args: unknown[]) => unknown

interface Options {
  times?: number
  getter?: boolean
  setter?: boolean
}

interface Call {
  arguments: unknown[]
  result: unknown
  error: unknown
  target: unknown
  this: unknown
}

const TIMER_APIS = ['setTimeout', 'setInterval', 'setImmediate', 'Date']

const isFunction = (value: unknown): value is AnyFunction => typeof value === 'function'
const optionsIn = (args: unknown[]): Options => args.find((it) => typeof it === 'object') ?? {}

/** node:test's `MockTracker`. */
export function createMockTracker() {
  const restorers: (() => void)[] = []
  let clock: Clock | undefined

  function track(
    original: AnyFunction,
    given: AnyFunction,
    { times = Infinity }: Options,
    putBack?: () => void,
  ) {
    const once = new Map<number, AnyFunction>()
    let implementation = given
    let calls: Call[] = []
    const mock = {
      get calls() {
        return [...calls]
      },
      callCount: () => calls.length,
      resetCalls: () => void (calls = []),
      mockImplementation: (next: AnyFunction) => void (implementation = next),
      mockImplementationOnce: (next: AnyFunction, onCall = calls.length) => void once.set(onCall, next),
      restore: putBack ?? (() => void (implementation = original)),
    }
    function record(call: Omit<Call, 'result' | 'error'>, run: (chosen: AnyFunction) => unknown): unknown {
      const chosen = once.get(calls.length) ?? implementation
      const outcome = { result: undefined as unknown, error: undefined as unknown }
      once.delete(calls.length)
      if (calls.length + 1 === times) mock.restore()
      try {
        return (outcome.result = run(chosen))
      } catch (error) {
        throw (outcome.error = error)
      } finally {
        calls.push({ ...call, ...outcome, this: call.target ? outcome.result : call.this })
      }
    }
    restorers.push(mock.restore)
    return new Proxy(original, {
      get: (target, name) => (name === 'mock' ? mock : Reflect.get(target, name)),
      apply: (_, self, args) =>
        record({ arguments: args, target: undefined, this: self }, (it) => it.apply(self, args)),
      construct: (target, args, newTarget) =>
        record({ arguments: args, target, this: undefined }, (it) =>
          Reflect.construct(it, args, newTarget),
        ) as object,
    })
  }

  function method(object: object, name: PropertyKey, ...args: unknown[]): AnyFunction {
    const options = optionsIn(args)
    const part = options.getter ? 'get' : options.setter ? 'set' : 'value'
    let descriptor: PropertyDescriptor | undefined
    for (let owner = object; owner && !descriptor; owner = Object.getPrototypeOf(owner)) {
      descriptor = Object.getOwnPropertyDescriptor(owner, name)
    }
    const original: unknown = descriptor?.[part]
    if (!descriptor || !isFunction(original)) {
      throw nodeError(
        'ERR_INVALID_ARG_VALUE',
        `The argument 'methodName' must be a method. Received ${String(name)}`,
        TypeError,
      )
    }
    const putBack = () => void Object.defineProperty(object, name, descriptor)
    const mocked = track(original, args.find(isFunction) ?? original, options, putBack)
    Object.defineProperty(object, name, { ...descriptor, [part]: mocked })
    return mocked
  }

  const accessor =
    (kind: 'getter' | 'setter') =>
    (object: object, name: PropertyKey, ...args: unknown[]) =>
      method(object, name, args.find(isFunction), { ...optionsIn(args), [kind]: true })

  function property(object: object, name: PropertyKey, ...given: [value?: unknown]): object {
    const descriptor = Object.getOwnPropertyDescriptor(object, name)
    if (!descriptor) {
      const message = `The argument 'propertyName' is not a property of the object. Received ${String(name)}`
      throw nodeError('ERR_INVALID_ARG_VALUE', message, TypeError)
    }
    const once = new Map<number, unknown>()
    let value: unknown = given.length > 0 ? given[0] : Reflect.get(object, name)
    const mock = {
      accesses: [] as { type: 'get' | 'set'; value: unknown }[],
      accessCount: () => mock.accesses.length,
      resetAccesses: () => void (mock.accesses = []),
      mockImplementation: (next: unknown) => void (value = access('set', next)),
      mockImplementationOnce: (next: unknown, at?: number) => void once.set(at ?? mock.accesses.length, next),
      restore: () => void Object.defineProperty(object, name, descriptor),
    }
    function access(type: 'get' | 'set', usual: unknown): unknown {
      const at = mock.accesses.length
      const used = once.has(at) ? once.get(at) : usual
      once.delete(at)
      mock.accesses.push({ type, value: used })
      return used
    }
    Object.defineProperty(object, name, { get: () => access('get', value), set: mock.mockImplementation })
    restorers.push(mock.restore)
    return new Proxy(object, { get: (_, key) => (key === 'mock' ? mock : Reflect.get(object, key)) })
  }

  const enabledClock = (): Clock => {
    if (!clock)
      throw nodeError(
        'ERR_INVALID_STATE',
        'You should enable MockTimers first by calling the .enable function',
      )
    return clock
  }

  const timers = {
    enable({ apis = TIMER_APIS, now = 0 }: { apis?: string[]; now?: number | Date } = {}) {
      const toFake = new Set(apis.flatMap((api) => [api, api.replace('set', 'clear')]))
      clock = install({ now, toFake: [...toFake] as FakeMethod[], shouldClearNativeTimers: true })
    },
    tick: (ms = 1) => void enabledClock().tick(ms),
    runAll: () => void enabledClock().runToLast(),
    setTime: (ms: number) => enabledClock().setSystemTime(ms),
    reset() {
      clock?.uninstall()
      clock = undefined
    },
  }

  function restoreAll(): void {
    for (const restore of restorers.toReversed()) restore()
  }

  return {
    fn(...args: unknown[]) {
      const [original = function () {}, implementation = original] = args.filter(isFunction)
      return track(original, implementation, optionsIn(args))
    },
    method,
    property,
    getter: accessor('getter'),
    setter: accessor('setter'),
    timers,
    restoreAll,
    reset() {
      restoreAll()
      restorers.length = 0
      timers.reset()
    },
  }
}
