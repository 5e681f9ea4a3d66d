// A worker with an opaque origin is not a secure context, so it has no `crypto.subtle` and can hold no
// CryptoKey. It borrows the frame's, and holds descriptions of keys.

type Members = Record<string, unknown>

export interface LentCrypto {
  subtle(method: string, args: unknown[]): Promise<unknown>
}

export function lendCrypto(): LentCrypto {
  const keys: CryptoKey[] = []

  /** Keys are found at the top, in a key pair, and in an algorithm's parameters. */
  function swap(value: unknown, replace: (value: Members) => unknown): unknown {
    if (typeof value !== 'object' || value === null) return value
    const replaced = replace(value as Members)
    if (replaced || value.constructor !== Object) return replaced || value
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, swap(member, replace)]))
  }

  function describe(key: unknown): object | undefined {
    if (!(key instanceof CryptoKey)) return undefined
    const { type, algorithm, usages, extractable } = key
    return { type, algorithm, usages, extractable, handle: keys.push(key) - 1 }
  }

  return {
    async subtle(method, args) {
      const real = args.map((arg) => swap(arg, ({ handle }) => keys[handle as number]))
      return swap(await Reflect.apply(Reflect.get(crypto.subtle, method), crypto.subtle, real), describe)
    },
  }
}
