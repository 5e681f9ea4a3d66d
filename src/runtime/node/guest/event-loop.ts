// Node's event loop on top of the worker's. Every callback runs in a task of its own, so that the order
// is Node's: the callback, then its `nextTick` queue, then its promises.

/** The browser reports an unhandled rejection in a later task, so one idle turn proves nothing. */
const IDLE_TURNS = 2

const { port1: turns, port2: waker } = new MessageChannel()
const tasks = new Set<() => void>()
const ticks = new Set<() => void>()
const holders = new Set<object>()
let isScheduled = false
let idleTurns = 0

/** Set by the process that is running. */
export const loopHandlers = { onIdle(): void {}, onError(_error: unknown): void {} }

turns.onmessage = () => {
  isScheduled = false
  if (ticks.size === 0 && tasks.size === 0) {
    if (holders.size > 0) return
    if (++idleTurns > IDLE_TURNS) return guarded(loopHandlers.onIdle)
    return schedule()
  }
  if (ticks.size === 0) {
    const [task] = tasks
    tasks.delete(task!)
    guarded(task!)
  }
  for (const tick of ticks) {
    ticks.delete(tick)
    guarded(tick)
  }
  wake()
}

export function enqueue(task: () => void): void {
  tasks.add(() => task())
  wake()
}

export function nextTick<Args extends unknown[]>(callback: (...args: Args) => void, ...args: Args): void {
  ticks.add(() => callback(...args))
  wake()
}

/** Keeps the process alive until `release` is called with the same object. */
export function hold(holder: object): void {
  holders.add(holder)
}

export function release(holder: object): void {
  holders.delete(holder)
  wake()
}

/** Keeps the process alive while the browser works on something. */
export function whileWaiting<Result>(work: Promise<Result>): Promise<Result> {
  hold(work)
  return work.finally(() => release(work))
}

/** Forgets the work of a process that has ended. */
export function clearLoop(): void {
  for (const queue of [tasks, ticks, holders]) queue.clear()
}

/** Looks again at whether anything is left to do. */
export function wake(): void {
  idleTurns = 0
  schedule()
}

function schedule(): void {
  if (!isScheduled) waker.postMessage(null)
  isScheduled = true
}

function guarded(callback: () => void): void {
  try {
    callback()
  } catch (error) {
    loopHandlers.onError(error)
  }
}
