import asyncHooks from 'unenv/node/async_hooks'
import { unsupported } from '../errors'

/**
 * A browser cannot carry a context across `await`. So a store lasts until its callback's promise settles,
 * which is right unless two runs overlap. Reading the store then is an error, since it could be the other's.
 */
class AsyncLocalStorage<Store> {
  /** Runs whose callbacks are on the stack, and runs whose promises are pending. */
  readonly #calling: Store[] = []
  readonly #pending = new Set<{ store: Store }>()
  #entered: Store | undefined
  readonly name: string

  constructor({ defaultValue, name = '' }: { defaultValue?: Store; name?: string } = {}) {
    this.#entered = defaultValue
    this.name = name
  }

  run<Result>(store: Store, callback: (...args: unknown[]) => Result, ...args: unknown[]): Result {
    this.#calling.push(store)
    try {
      const result = callback(...args)
      if (!(result instanceof Promise)) return result
      const run = { store }
      this.#pending.add(run)
      return result.finally(() => this.#pending.delete(run)) as Result
    } finally {
      this.#calling.pop()
    }
  }

  getStore(): Store | undefined {
    if (this.#calling.length > 0) return this.#calling.at(-1)
    if (this.#pending.size > 1) throw unsupported('tell overlapping runs of an AsyncLocalStorage apart')
    const [run] = this.#pending
    return run ? run.store : this.#entered
  }

  exit<Result>(callback: (...args: unknown[]) => Result, ...args: unknown[]): Result {
    return this.run(undefined as Store, callback, ...args)
  }

  enterWith(store: Store): void {
    this.#entered = store
  }

  withScope(store: Store): Disposable & { dispose(): void } {
    const before = this.#entered
    const dispose = () => void (this.#entered = before)
    this.#entered = store
    return { dispose, [Symbol.dispose]: dispose }
  }

  disable(): void {
    this.#entered = undefined
  }
}

export const asyncHooksModule = { ...asyncHooks, AsyncLocalStorage }
