import { parse, type AnyNode, type Program } from 'acorn'
import { full as walk } from 'acorn-walk'
import MagicString from 'magic-string'

/** Optional, since a function's text may be sent to a worker, where there is no guard. */
const CHECK = 'globalThis.__latchGuard?.()'

/**
 * Puts a check at the start of every loop body and function, which covers endless recursion through
 * promises too. No line moves. Code that does not parse is left for the browser to report.
 */
export function withLoopGuards(code: string, sourceType: 'script' | 'module'): string {
  let program: Program
  try {
    program = parse(code, { ecmaVersion: 'latest', sourceType, allowReturnOutsideFunction: true })
  } catch {
    return code
  }
  const guarded = new MagicString(code)
  const wrap = ({ start, end }: AnyNode, before: string, after: string) =>
    guarded.prependRight(start, before).appendLeft(end, after)

  walk(program, (node) => {
    switch (node.type) {
      case 'WhileStatement':
      case 'DoWhileStatement':
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
        wrap(node.body, `{${CHECK};`, '}')
        break
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        if (node.body.type === 'BlockStatement') {
          // "use strict" counts only while it comes first.
          const directive = node.body.body.findLast((statement) => 'directive' in statement)
          guarded.appendLeft(directive?.end ?? node.body.start + 1, `;${CHECK};`)
        } else wrap(node.body, `(${CHECK},`, ')')
    }
  })
  return guarded.toString()
}
