import type { Advice } from './advice'

const DELAYS_MS = {
  rateLimit: [1000, 2000, 4000, 8000, 16_000, 30_000],
  outage: [500, 1000, 2000, 4000, 8000],
  once: [300],
}

/** With another model to go to, a long wait for this one is not worth it. */
const RETRIES_BEFORE_FAILOVER = 2
const LONGEST_WAIT_MS = { alone: 60_000, withFallback: 10_000 }

export interface Setback {
  cause: Advice['cause']
  retryAfterMs: number | undefined
  /** How many retries there have been for this request. */
  retries: number
  hasFallback: boolean
  /** A hosted model that has answered before is set up right, so silence from it is likely to pass. */
  hasWorked: boolean
}

/** How long to wait before the next try, or undefined to give up on this model. */
export function retryDelay(setback: Setback): number | undefined {
  const { retries, hasFallback, retryAfterMs = 0 } = setback
  const delay = delaysFor(setback)[retries]
  if (delay === undefined || (hasFallback && retries >= RETRIES_BEFORE_FAILOVER)) return undefined
  if (retryAfterMs > LONGEST_WAIT_MS[hasFallback ? 'withFallback' : 'alone']) return undefined
  return Math.max(retryAfterMs, delay * (1 - Math.random() / 4))
}

function delaysFor({ cause, hasWorked }: Setback): number[] {
  if (cause === 'rate-limit') return DELAYS_MS.rateLimit
  if (cause === 'outage') return DELAYS_MS.outage
  // A dropped connection, or a gateway's error page, looks the same as CORS.
  if (cause === 'down' || cause === 'cors') return hasWorked ? DELAYS_MS.outage : DELAYS_MS.once
  return cause === 'stalled' ? DELAYS_MS.once : []
}

export function waitUntil(at: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted()
  return new Promise((resolve, reject) => {
    const stop = (): void => {
      clearTimeout(timer)
      reject(signal.reason as Error)
    }
    const timer = setTimeout(() => {
      signal.removeEventListener('abort', stop)
      resolve()
    }, at - Date.now())
    signal.addEventListener('abort', stop, { once: true })
  })
}
