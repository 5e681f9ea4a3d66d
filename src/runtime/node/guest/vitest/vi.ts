import { clearAllMocks, fn, isMockFunction, resetAllMocks, restoreAllMocks, spyOn } from '@vitest/spy'
import { process } from '../builtins/process'
import { timerPromises } from '../builtins/timers'
import { createFakeTimers } from './fake-timers'
import { automock } from './module-mocks'
import type { Options } from './options'

export interface WaitOptions {
  timeout?: number
  interval?: number
}

const now = performance.now.bind(performance)

/** Calls `attempt` until it stops throwing. When the time is up, its last error is thrown. */
export async function retry<Result>(
  attempt: () => Result,
  options: WaitOptions,
  onWait?: (ms: number) => void,
): Promise<Result> {
  const { timeout = 1000, interval = 50 } = options
  for (const deadline = now() + timeout; ;) {
    try {
      return await attempt()
    } catch (error) {
      if (now() >= deadline) throw error
    }
    onWait?.(interval)
    await timerPromises.setTimeout(interval)
  }
}

/** One test file's `vi`. `setConfig` changes `config`. */
export function createVi(config: Options, moduleMocks: object, resetModules: () => void) {
  const original = { ...config }
  const stubbedGlobals = new Map<PropertyKey, PropertyDescriptor | undefined>()
  const stubbedEnv = new Map<string, string | undefined>()
  const chained =
    <Args extends unknown[]>(step: (...args: Args) => unknown) =>
    (...args: Args): unknown => (step(...args), vi)
  const timers = createFakeTimers(config.fakeTimers, (): unknown => vi)

  function setEnv(name: string, value: string | undefined): void {
    if (value === undefined) delete process.env[name]
    else process.env[name] = value
  }

  const waitFor = (attempt: () => unknown, options: WaitOptions | number = {}) =>
    retry(
      attempt,
      typeof options === 'number' ? { timeout: options } : options,
      (ms) => timers.isFakeTimers() && timers.advanceTimersByTime(ms),
    )

  const vi = {
    ...timers,
    ...moduleMocks,
    fn,
    spyOn,
    isMockFunction,
    mocked: (value: unknown) => value,
    defineHelper: (helper: unknown) => helper,
    mockObject: automock,
    clearAllMocks: chained(clearAllMocks),
    resetAllMocks: chained(resetAllMocks),
    restoreAllMocks: chained(restoreAllMocks),
    resetModules: chained(resetModules),
    setConfig: (changes: object) => void Object.assign(config, changes),
    resetConfig: () => void Object.assign(config, original),
    waitFor,
    async waitUntil(check: () => unknown, options?: WaitOptions | number) {
      // Unlike `waitFor`, it gives up at the first error.
      const { value } = (await waitFor(async () => {
        const result = Promise.try(check)
        if (await result.catch(() => true)) return { value: result }
        throw new Error('Timed out in waitUntil!')
      }, options)) as { value: unknown }
      return value
    },
    stubGlobal: chained((name: PropertyKey, value: unknown) => {
      if (!stubbedGlobals.has(name))
        stubbedGlobals.set(name, Object.getOwnPropertyDescriptor(globalThis, name))
      Object.defineProperty(globalThis, name, { value, writable: true, configurable: true, enumerable: true })
    }),
    unstubAllGlobals: chained(() => {
      for (const [name, descriptor] of stubbedGlobals) {
        if (descriptor) Object.defineProperty(globalThis, name, descriptor)
        else Reflect.deleteProperty(globalThis, name)
      }
      stubbedGlobals.clear()
    }),
    stubEnv: chained((name: string, value: string | boolean | undefined) => {
      if (!stubbedEnv.has(name)) stubbedEnv.set(name, process.env[name])
      setEnv(name, typeof value === 'boolean' ? (value ? '1' : '') : value)
    }),
    unstubAllEnvs: chained(() => {
      for (const [name, value] of stubbedEnv) setEnv(name, value)
      stubbedEnv.clear()
    }),
  }
  return vi
}
