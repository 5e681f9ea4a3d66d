import { createSignal, getObserver } from 'solid-js'

/**
 * State that the app acts on, such as the mode or the running turn. A signal gives what is on screen, which
 * trails a write until the flush, and for as long as any view of it is loading. A guard cannot wait for that,
 * so only computations read a fact through its signal. All other code gets the last value written.
 */
export interface Fact<Value> {
  (): Value
  /** Calls back during each write that changes the value. Returns a function that stops it. */
  watch(listener: (now: Value, before: Value) => void): () => void
}

export function createFact<Value>(initial: Value): [Fact<Value>, (next: Value) => Value] {
  const [shown, show] = createSignal<Value>(initial as Exclude<Value, Function>)
  const listeners = new Set<(now: Value, before: Value) => void>()
  let value = initial

  const watch: Fact<Value>['watch'] = (listener) => {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }

  function write(next: Value): Value {
    const before = value
    if (next === before) return next
    value = next
    show(() => next)
    for (const listener of listeners) listener(next, before)
    return next
  }

  return [Object.assign(() => (getObserver() ? shown() : value), { watch }), write]
}
