import { expect, test } from 'vitest'
import { isSameCode } from './same-code'

test.each([
  ['a.ts', '/** Old. */\nlet a', '/** New\n and longer. */\nlet a', true],
  ['a.ts', 'let a', '// New\nlet a', true],
  ['a.ts', 'let a', '// let a', false],
  ['a.ts', 'let a = "// x"', 'let a = "// y"', false],
  ['a.ts', 'let a = "x y"', 'let a = "x  y"', false],
  ['a.ts', 'let a = `${b} // x`', 'let a = `${b} // y`', false],
  ['a.tsx', 'let a = <p>// x</p>', 'let a = <p>// y</p>', false],
  ['a.ts', 'return /* x */ a', 'return /* x\n */ a', false],
  ['a.ts', 'let a /* x */', 'let a /* x', false],
  ['a.ts', 'let a\nlet b', 'let a', false],
  ['a.ts', '// @ts-ignore\nlet a', '// ignore\nlet a', false],
  ['a.js', '/** @type {1} */\nlet a', '/** @type {2} */\nlet a', false],
])('in %s, from %j to %j only comments change: %s', (path, before, after, isSame) => {
  expect(isSameCode(path, before, after)).toBe(isSame)
})
