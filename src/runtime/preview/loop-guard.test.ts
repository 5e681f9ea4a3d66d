import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { withLoopGuards } from './loop-guard'

function run(code, allowed = Infinity) {
  let checks = 0
  const __latchGuard = () => {
    if (++checks > allowed) throw new Error('stopped')
  }
  return runInNewContext(withLoopGuards(code, 'script'), { __latchGuard }, { timeout: 10_000 })
}

test.each([
  'while (true);',
  'do {} while (1)',
  'a: for (;;) for (;;) continue a',
  'const all = new Set([0]); for (const n of all) all.add(n + 1)',
  'const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(99)',
])('%s is stopped', (code) => {
  expect(() => run(code, 1000)).toThrow('stopped')
})

test.each([
  'function f() { "use strict"\n return this }; f()',
  '((a) => (b) => ({ sum: a + b }))(1)(2).sum',
  'let n = 0; do n++\nwhile (n < 3); n',
  'let s = ""; for (const k in { a: 1 }) if (k) s += k; else s = 0\ns',
  'let f; for (let i = 0; i < 2; i++) f = () => i\nf()',
  'class A { get a() {return()=>{} } }; typeof new A().a',
  'let n = 0; for (;n < 2;) for (;n < 2;) {n++}n',
])('%s means the same with guards, on the same lines', (code) => {
  expect(run(code)).toBe(runInNewContext(code))
  expect(withLoopGuards(code, 'script').split('\n')).toHaveLength(code.split('\n').length)
})
