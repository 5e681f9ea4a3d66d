import type { SyntaxNode, Tree } from '@lezer/common'
import { unexpected, type Fault } from '../problem'
import type { Span } from './grammar'

export function faultsIn(tree: Tree, text: string): Fault[] {
  const faults: Fault[] = []
  tree.iterate({
    enter({ type, from, to }) {
      if (type.isError && faults.at(-1)?.from !== from) faults.push(unexpected(text, from, to))
    },
  })
  return faults
}

export function spansIn(
  tree: Tree,
  identify: (node: SyntaxNode) => Pick<Span, 'name' | 'kind'> | undefined,
): Span[] {
  const spans: Span[] = []
  tree.iterate({
    enter({ node, from, to }) {
      const symbol = identify(node)
      if (symbol) spans.push({ ...symbol, from, to })
    },
  })
  return spans
}
