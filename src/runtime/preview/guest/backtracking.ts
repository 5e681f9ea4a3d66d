import { parseRegExpLiteral, visitRegExpAST, type AST } from '@eslint-community/regexpp'

export interface Pattern {
  literal: AST.RegExpLiteral
  /** The browser's own test for each single character and simple assertion. */
  atoms: Map<AST.Node, RegExp>
}

/** About a second here, and far more than any match that makes progress needs. */
const MAX_STEPS = 10_000_000
const STEPS_PER_CHARACTER = 100

/** A pattern with a choice inside a repetition, or with many open repetitions. Others are at most cubic. */
export function riskyPattern(regExp: RegExp): Pattern | undefined {
  let literal: AST.RegExpLiteral
  try {
    literal = parseRegExpLiteral(regExp)
  } catch {
    return undefined
  }
  let [depth, open, hasInnerChoice, looksBack] = [0, 0, false, false]
  const onGroup = ({ alternatives }: AST.Group | AST.CapturingGroup) => {
    hasInnerChoice ||= depth > 0 && alternatives.length > 1
  }
  visitRegExpAST(literal, {
    onQuantifierEnter({ min, max }) {
      hasInnerChoice ||= depth > 0 && min !== max
      if (max > 1) depth++
      if (max === Infinity) open++
    },
    onQuantifierLeave({ max }) {
      if (max > 1) depth--
    },
    onGroupEnter: onGroup,
    onCapturingGroupEnter: onGroup,
    onBackreferenceEnter: () => void (looksBack = true),
  })
  // The matcher below keeps no captures.
  return !looksBack && (hasInnerChoice || open > 3) ? { literal, atoms: new Map() } : undefined
}

type Next = (at: number) => boolean

class OutOfSteps extends Error {}

/** Explores the same paths, in the same order, as the browser's matcher would. */
export function backtracksTooMuch({ literal, atoms }: Pattern, input: string, start: number): boolean {
  let steps = MAX_STEPS + input.length * STEPS_PER_CHARACTER

  function atom(node: AST.Node, at: number): number | undefined {
    if (!atoms.has(node)) {
      const source =
        node.type === 'Character' && !literal.flags.unicode && !literal.flags.unicodeSets
          ? `\\u${node.value.toString(16).padStart(4, '0')}`
          : node.raw
      atoms.set(node, new RegExp(source, `${literal.flags.raw.replace(/[dgy]/g, '')}y`))
    }
    const test = atoms.get(node)!
    test.lastIndex = at
    return test.exec(input) ? test.lastIndex : undefined
  }

  const anyOf = (alternatives: AST.Alternative[], at: number, next: Next): boolean =>
    alternatives.some(({ elements }) => sequence(elements, 0, at, next))

  const sequence = (elements: AST.Element[], index: number, at: number, next: Next): boolean =>
    index === elements.length
      ? next(at)
      : match(elements[index]!, at, (to) => sequence(elements, index + 1, to, next))

  function repeat(node: AST.Quantifier, count: number, at: number, next: Next): boolean {
    const again = () =>
      count < node.max &&
      match(node.element, at, (to) => (to > at || count < node.min) && repeat(node, count + 1, to, next))
    if (count < node.min) return again()
    return node.greedy ? again() || next(at) : next(at) || again()
  }

  function match(node: AST.Element, at: number, next: Next): boolean {
    if (--steps < 0) throw new OutOfSteps()
    if (node.type === 'Quantifier') return repeat(node, 0, at, next)
    if (node.type === 'Group' || node.type === 'CapturingGroup') return anyOf(node.alternatives, at, next)
    if (node.type === 'Assertion' && node.kind === 'lookahead') {
      return anyOf(node.alternatives, at, () => true) !== node.negate && next(at)
    }
    const to = atom(node, at)
    return to !== undefined && next(to)
  }

  try {
    const last = literal.flags.sticky ? start : input.length
    for (let at = start; at <= last; at++) if (anyOf(literal.pattern.alternatives, at, () => true)) break
    return false
  } catch (error) {
    // A long repetition overflows the stack, which says nothing against the pattern.
    return error instanceof OutOfSteps
  }
}
