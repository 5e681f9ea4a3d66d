export interface ProjectLock {
  /** Settles once it is known whether this tab got the lock straight away. */
  decided: Promise<void>
  /** Takes the lock from whichever tab has it. */
  takeOver(): void
  release(): void
}

export const lockName = (project: string): string => `project:${project}`

/** Runs a job with a project's lock, or does nothing if someone holds it. */
export async function ifUnlocked(project: string, job: () => Promise<unknown>): Promise<void> {
  await navigator.locks.request(lockName(project), { ifAvailable: true }, (lock) => lock && job())
}

/** One tab writes a project. The others wait in line, so the lock passes on when its holder closes. */
export function lockProject(project: string, onChange: (held: boolean) => void): ProjectLock {
  let attempt = new AbortController()
  let onDecided = () => {}
  const decided = new Promise<void>((done) => (onDecided = done))

  function request(how: 'try' | 'wait' | 'steal'): void {
    const previous = attempt
    const { signal } = (attempt = new AbortController())
    const options = { try: { ifAvailable: true }, wait: { signal }, steal: { steal: true } }[how]
    previous.abort()
    navigator.locks
      .request(lockName(project), options, async (lock) => {
        if (signal.aborted) return
        if (lock) onChange(true)
        else request('wait')
        onDecided()
        if (lock) await new Promise((done) => signal.addEventListener('abort', done))
      })
      .catch(() => {
        // A request that we did not abort has been stolen.
        if (signal.aborted) return
        onChange(false)
        request('wait')
      })
  }

  request('try')
  return { decided, takeOver: () => request('steal'), release: () => attempt.abort() }
}
