import { install, type Clock, type FakeMethod } from '@sinonjs/fake-timers'

const FAKED: FakeMethod[] = [
  'setTimeout',
  'clearTimeout',
  'setInterval',
  'clearInterval',
  'setImmediate',
  'clearImmediate',
  'Date',
  'hrtime',
  'performance',
]

const RealDate = Date

/** The timer functions of `vi`. `chained` is what the synchronous ones return. */
export function createFakeTimers(defaults: object | undefined, chained: () => unknown) {
  let clock: Clock | undefined
  /** `setSystemTime` alone fakes only `Date`. */
  let fakes: 'nothing' | 'date' | 'timers' = 'nothing'

  function fake(what: typeof fakes, options?: object): void {
    const now = clock?.now ?? RealDate.now()
    clock?.uninstall()
    const toFake = what === 'date' ? ['Date' as const] : FAKED
    clock =
      what === 'nothing'
        ? undefined
        : install({ now, toFake, loopLimit: 10_000, shouldClearNativeTimers: true, ...options })
    fakes = what
  }

  function faked(): Clock {
    if (fakes === 'timers') return clock!
    throw new Error(
      'A function to advance timers was called but the timers APIs are not mocked. Call `vi.useFakeTimers()` first.',
    )
  }

  const now =
    <Args extends unknown[]>(step: (...args: Args) => unknown) =>
    (...args: Args) => (step(...args), chained())
  const later =
    <Args extends unknown[]>(step: (...args: Args) => Promise<unknown>) =>
    async (...args: Args) => (await step(...args), chained())

  return {
    useFakeTimers: now((options?: object) => fake('timers', { ...defaults, ...options })),
    useRealTimers: now(() => fake('nothing')),
    isFakeTimers: () => fakes === 'timers',
    advanceTimersByTime: now((ms: number) => faked().tick(ms)),
    advanceTimersByTimeAsync: later((ms: number) => faked().tickAsync(ms)),
    advanceTimersToNextTimer: now(() => (faked().next(), faked().tick(0))),
    advanceTimersToNextTimerAsync: later(async () => (await faked().nextAsync(), faked().tick(0))),
    advanceTimersToNextFrame: now(() => faked().runToFrame()),
    runAllTimers: now(() => faked().runAll()),
    runAllTimersAsync: later(() => faked().runAllAsync()),
    runOnlyPendingTimers: now(() => faked().runToLast()),
    runOnlyPendingTimersAsync: later(() => faked().runToLastAsync()),
    runAllTicks: now(() => faked().runMicrotasks()),
    getTimerCount: () => faked().countTimers(),
    clearAllTimers: now(() => {
      const time = clock?.now
      clock?.reset()
      clock?.setSystemTime(time)
    }),
    setSystemTime: now((time: string | number | Date) => {
      if (!clock) fake('date')
      clock!.setSystemTime(new RealDate(time).getTime())
    }),
    getMockedSystemTime: () => (clock ? new RealDate(clock.now) : null),
    getRealSystemTime: () => RealDate.now(),
  }
}
