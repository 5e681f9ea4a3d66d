import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser'
import type { Grammar, Span } from './grammar'

const ALLOWS_COMMENTS =
  /\.jsonc$|(^|\/)([jt]sconfig[^/]*|\.[^/]*rc|devcontainer|deno|\.vscode\/[^/]+)\.json$/i

export function jsonGrammar(path: string): Grammar {
  const isLenient = ALLOWS_COMMENTS.test(path)
  return {
    faults(text) {
      const errors: ParseError[] = []
      parseTree(text, errors, { disallowComments: !isLenient, allowTrailingComma: isLenient })
      return errors.map(({ error, offset, length }) => ({
        from: offset,
        to: offset + length,
        message: `Invalid JSON: ${printParseErrorCode(error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()}.`,
      }))
    },
    symbols: (text) => keysOf(parseTree(text), 2),
  }
}

function keysOf(node: Node | undefined, depth: number): Span[] {
  if (node?.type !== 'object' || depth === 0) return []
  return node.children!.flatMap(({ children: [key, value] = [], offset, length }) => [
    { name: String(key?.value), kind: 'key', from: offset, to: offset + length },
    ...keysOf(value, depth - 1),
  ])
}
