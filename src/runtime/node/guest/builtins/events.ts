import EventEmitter from 'node:events'
import { addAbortListener, on, once } from 'unenv/node/events'

// The `events` package has the constructor that old code calls without `new`, and unenv the newer functions.
export const events = Object.assign(EventEmitter, {
  on,
  once,
  addAbortListener,
  getEventListeners: (emitter: EventEmitter, name: string) => emitter.listeners(name),
  setMaxListeners(limit: number, ...targets: unknown[]) {
    for (const target of targets) if (target instanceof EventEmitter) target.setMaxListeners(limit)
  },
  errorMonitor: Symbol('events.errorMonitor'),
  captureRejectionSymbol: Symbol.for('nodejs.rejection'),
})
