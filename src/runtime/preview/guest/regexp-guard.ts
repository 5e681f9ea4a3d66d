import { backtracksTooMuch, riskyPattern, type Pattern } from './backtracking'

/** No pattern can take long over less. */
const SHORT_INPUT = 20

/**
 * A match cannot be interrupted, so a pattern that might explode is first tried on a matcher that counts
 * its steps. Every string method goes through `exec`.
 */
export function guardRegExps(): void {
  const { exec } = RegExp.prototype
  const byText = new Map<string, Pattern | undefined>()
  // `split` calls once for each character, with one object.
  const byObject = new WeakMap<RegExp, Pattern | undefined>()
  let isChecking = false

  function isRunaway(regExp: RegExp, input: string): boolean {
    if (!byObject.has(regExp)) {
      const text = String(regExp)
      if (!byText.has(text)) byText.set(text, riskyPattern(regExp))
      byObject.set(regExp, byText.get(text))
    }
    const pattern = byObject.get(regExp)
    return (
      pattern !== undefined &&
      backtracksTooMuch(pattern, input, regExp.global || regExp.sticky ? regExp.lastIndex : 0)
    )
  }

  RegExp.prototype.exec = function (input) {
    if (!isChecking && typeof input === 'string' && input.length > SHORT_INPUT) {
      isChecking = true
      try {
        if (isRunaway(this, input)) {
          throw new RangeError(
            `The preview stopped ${String(this)}, which backtracks catastrophically on this input.`,
          )
        }
      } finally {
        isChecking = false
      }
    }
    return exec.call(this, input)
  }
}
