const LIMIT_MS = 3000
const CHECK_EVERY = 32

/**
 * Defines the check that `withLoopGuards` puts into a project's code. Once a task has run too long it
 * throws at every call until that task ends, so no `catch` can keep the loop going. Returns a function
 * that starts the time anew.
 */
export function guardLoops(): () => void {
  const now = performance.now.bind(performance)
  const { port1, port2 } = new MessageChannel()
  let since: number | undefined
  let untilCheck = 0
  const restart = () => {
    since = undefined
    untilCheck = 0
  }
  port1.onmessage = restart

  Object.defineProperty(globalThis, '__latchGuard', {
    value() {
      if (untilCheck-- > 0) return
      if (since === undefined) {
        since = now()
        port2.postMessage(null)
      }
      if (now() - since > LIMIT_MS) {
        throw new RangeError(
          `The preview stopped code that ran for ${LIMIT_MS / 1000} seconds without a pause. Is there an endless loop?`,
        )
      }
      untilCheck = CHECK_EVERY
    },
  })
  return restart
}
