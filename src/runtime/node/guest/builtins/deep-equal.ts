// Node's two deep comparisons. Its own code is not published as a package, and the old ports take any two
// URLs, or errors with different causes, for equal.
import { bytesOf } from './buffer'

type Members = Record<PropertyKey, unknown>
type Equal = (a: unknown, b: unknown) => boolean

const tagOf = (value: unknown) => Object.prototype.toString.call(value)
const isObject = (value: unknown): value is Members => typeof value === 'object' && value !== null

// oxlint-disable-next-line eqeqeq -- This is what `assert.equal` means.
export const isLooselyEqual: Equal = (a, b) => a == b || Object.is(a, b)

export function isDeepEqual(actual: unknown, expected: unknown, isStrict: boolean): boolean {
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
    if (tagOf(a) !== tagOf(b) || (isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)))
      return false
    if (ArrayBuffer.isView(a) || a instanceof ArrayBuffer) return bytesOf(a).equals(bytesOf(b as never))

    open.set(a, (open.get(a) ?? new Set<object>()).add(b))
    const keys = keysOf(a)
    const result =
      keys.length === keysOf(b).length &&
      hasSameInternals(a, b, equal) &&
      keys.every((key) => Object.prototype.propertyIsEnumerable.call(b, key) && equal(a[key], b[key]))
    open.get(a)!.delete(b)
    return result
  }
  return equal(actual, expected)
}

/** Compares what enumerable properties do not show. The two are of one kind. */
function hasSameInternals(a: Members, b: Members, equal: Equal): boolean {
  if (Array.isArray(a)) return a.length === b.length
  if (a instanceof Error) return ['name', 'message', 'cause', 'errors'].every((key) => equal(a[key], b[key]))
  if (a instanceof RegExp || a instanceof URL || a instanceof URLSearchParams)
    return a.toString() === (b as typeof a).toString()
  if (a instanceof Headers) return equal([...a], [...(b as typeof a)])
  if (a instanceof Set || a instanceof Map) return hasSameEntries(a, b as typeof a, equal)
  if (a instanceof WeakMap || a instanceof WeakSet || a instanceof Promise) return false
  return (
    !/ (Date|Number|String|Boolean|BigInt|Symbol)\]$/.test(tagOf(a)) || Object.is(a.valueOf(), b.valueOf())
  )
}

function hasSameEntries<Items extends Set<unknown> | Map<unknown, unknown>>(
  a: Items,
  b: Items,
  equal: Equal,
): boolean {
  const valueIn = (items: Items, key: unknown) => (items instanceof Map ? items.get(key) : undefined)
  // Only entries that are not found by identity need a search.
  const unmatched = (items: Items, other: Items) =>
    [...items.keys()].filter(
      (key) => isObject(key) || !other.has(key) || !equal(valueIn(items, key), valueIn(other, key)),
    )
  if (a.size !== b.size) return false
  const left = unmatched(a, b)
  const right = left.length > 0 ? [...b.keys()].filter((key) => isObject(key) || !a.has(key)) : []
  return left.every((key) => {
    const at = right.findIndex((other) => equal(key, other) && equal(valueIn(a, key), valueIn(b, other)))
    return at >= 0 && right.splice(at, 1).length === 1
  })
}
