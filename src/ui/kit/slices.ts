// Work that is too long for one task of the main thread.
import { createSignal, flush, onCleanup, type Accessor } from 'solid-js'

export const SLICE_MS = 10

/** A computation that yields wherever it can be paused. */
export type Work<Result> = Generator<void, Result>

/** Returns a function that cancels it. */
export function inOwnTask(job: () => unknown): () => void {
  const timer = setTimeout(job)
  return () => clearTimeout(timer)
}

interface Sliced<Result> {
  /** Undefined until the work is done, which for short work is at once. */
  result: Accessor<Result | undefined>
  /** Runs a job now, or when there is a result. Of the jobs that wait, only the last is run. */
  whenDone(job: () => void): void
}

/** The work is given up with its Solid owner. */
export function inSlices<Result>(work: Work<Result>): Sliced<Result> {
  let cancel: (() => void) | undefined
  let waiting: (() => void) | undefined
  onCleanup(() => cancel?.())

  function slice(): Result | undefined {
    for (const end = performance.now() + SLICE_MS; performance.now() < end;) {
      const step = work.next()
      if (step.done) return step.value
    }
    cancel = inOwnTask(() => {
      const result = slice()
      if (result === undefined) return
      // The job that waits reads the result, and what follows from it.
      flush(() => setDone({ result }))
      waiting?.()
    })
    return undefined
  }
  const [done, setDone] = createSignal({ result: slice() })
  return { result: () => done().result, whenDone: (job) => (done().result ? job() : void (waiting = job)) }
}
