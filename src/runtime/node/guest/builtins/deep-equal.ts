// Node's deep comparisons. Its own code is not published as a package, and the old ports take any two
// URLs, or errors with different causes, for equal.
import { bytesOf } from './buffer'

type Members = Record<PropertyKey, unknown>
type Equal = (a: unknown, b: unknown) => boolean

/** In a `partial` comparison, what is expected may leave things out. */
type Strictness = 'loose' | 'strict' | 'any prototype' | 'partial'

const ERROR_PARTS = ['name', 'message', 'cause', 'errors']

const classOf = (value: object): unknown => Object.getPrototypeOf(value)?.constructor
const tagOf = (value: unknown) => Object.prototype.toString.call(value)
const isIndex = (key: PropertyKey) => /^\d+$/.test(String(key))
const isTypedArray = (value: object): value is Uint8Array => 'BYTES_PER_ELEMENT' in value
const isObject = (value: unknown): value is Members => typeof value === 'object' && value !== null

// oxlint-disable-next-line eqeqeq -- This is what `assert.equal` means.
export const isLooselyEqual: Equal = (a, b) => a == b || Object.is(a, b)

export function isDeepEqual(actual: unknown, expected: unknown, strictness: Strictness): boolean {
  const isStrict = strictness !== 'loose'
  /** The pairs being compared further up, which a cycle may take for equal. */
  const open = new Map<object, Set<object>>()

  const keysOf = (value: object) =>
    isStrict
      ? Reflect.ownKeys(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key))
      : Object.keys(value)

  function equal(a: unknown, b: unknown): boolean {
    if (!isObject(a) || !isObject(b))
      return isStrict ? Object.is(a, b) : !isObject(a) && !isObject(b) && isLooselyEqual(a, b)
    if (a === b || open.get(a)?.has(b)) return true
    if (tagOf(a) !== tagOf(b) || (strictness === 'strict' && classOf(a) !== classOf(b))) return false
    if (ArrayBuffer.isView(a) || a instanceof ArrayBuffer) {
      const [all, wanted] = [bytesOf(a), bytesOf(b as never)]
      if (strictness !== 'partial') return all.equals(wanted)
      return isTypedArray(a) ? hasInOrder(a, b as never, Object.is) : hasInOrder(all, wanted, Object.is)
    }

    open.set(a, (open.get(a) ?? new Set<object>()).add(b))
    const keys = keysOf(b)
    const isShared = (key: PropertyKey) =>
      Object.prototype.propertyIsEnumerable.call(a, key) && equal(a[key], b[key])
    const result =
      strictness === 'partial'
        ? coversInternals(a, b, equal) &&
          keys.every((key) => (Array.isArray(a) && isIndex(key)) || isShared(key))
        : keys.length === keysOf(a).length && hasSameInternals(a, b, equal) && keys.every(isShared)
    open.get(a)!.delete(b)
    return result
  }
  return equal(actual, expected)
}

/** Compares what enumerable properties do not show. The two are of one kind. */
function hasSameInternals(a: Members, b: Members, equal: Equal): boolean {
  if (Array.isArray(a)) return a.length === b.length
  if (a instanceof Error) return ERROR_PARTS.every((key) => equal(a[key], b[key]))
  if (a instanceof RegExp || a instanceof URL || a instanceof URLSearchParams)
    return a.toString() === (b as typeof a).toString()
  if (a instanceof Headers) return equal([...a], [...(b as typeof a)])
  if (a instanceof Set || a instanceof Map) return a.size === b.size && hasEntries(a, b as typeof a, equal)
  if (a instanceof WeakMap || a instanceof WeakSet || a instanceof Promise) return false
  return (
    !/ (Date|Number|String|Boolean|BigInt|Symbol)\]$/.test(tagOf(a)) || Object.is(a.valueOf(), b.valueOf())
  )
}

/** The same, when `b` may leave things out. */
function coversInternals(a: Members, b: Members, equal: Equal): boolean {
  if (Array.isArray(a)) return hasInOrder(a, (b as typeof a).flat(0), equal)
  if (a instanceof Set || a instanceof Map) return hasEntries(a, b as typeof a, equal)
  if (!(a instanceof Error)) return hasSameInternals(a, b, equal)
  return ERROR_PARTS.every((key) => b[key] === undefined || b[key] === '' || equal(a[key], b[key]))
}

function hasInOrder(all: Iterable<unknown>, wanted: ArrayLike<unknown>, equal: Equal): boolean {
  let found = 0
  for (const item of all) if (found < wanted.length && equal(item, wanted[found])) found++
  return found === wanted.length
}

/** Whether each entry of `b` has one of its own in `a`. */
function hasEntries<Items extends Set<unknown> | Map<unknown, unknown>>(
  a: Items,
  b: Items,
  equal: Equal,
): boolean {
  const valueIn = (items: Items, key: unknown) => (items instanceof Map ? items.get(key) : undefined)
  // Only entries that are not found by identity need a search.
  const wanted = [...b.keys()].filter(
    (key) => isObject(key) || !a.has(key) || !equal(valueIn(a, key), valueIn(b, key)),
  )
  const free = wanted.length > 0 ? [...a.keys()].filter((key) => isObject(key) || !b.has(key)) : []
  return wanted.every((key) => {
    const at = free.findIndex((other) => equal(other, key) && equal(valueIn(a, other), valueIn(b, key)))
    return at >= 0 && free.splice(at, 1).length === 1
  })
}
