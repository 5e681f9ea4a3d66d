import { inspect } from 'node-inspect-extracted'
import type { TestResult } from '../../../../protocol/node'
import { styleText } from '../builtins/util'
import { reportResults, say } from '../test-files'
import { lineage, type Test } from './harness'

const UNFINISHED =
  'The test had not finished when its process ended. It may be waiting for a promise that nothing settles.'

const shown = (test: Test) => test.children.filter(({ state }) => state !== 'filtered')
const isExcused = (test: Test) => lineage(test).some(({ options }) => options.skip || options.todo)

function errorOf(test: Test): string | undefined {
  if (isExcused(test)) return undefined
  if (test.failure) return inspect(test.failure.error)
  return test.state === 'unfinished' && test.kind === 'test' ? UNFINISHED : undefined
}

const hasFailed = (test: Test): boolean => errorOf(test) !== undefined || shown(test).some(hasFailed)

/** Prints one file's tests as Node's `spec` reporter does, and returns their results. */
export function reportFile(root: Test, file: string): TestResult[] {
  function visit(test: Test, indent: string): TestResult[] {
    const { name, options, notes } = test
    const state = hasFailed(test) ? 'failed' : isExcused(test) ? 'skipped' : 'passed'
    const mark = options.skip ? '﹣' : state === 'failed' ? '✖' : '✔'
    const reason = options.skip || options.todo
    const remark = reason ? ` # ${reason === true ? (options.skip ? 'SKIP' : 'TODO') : reason}` : ''
    const colour = { failed: 'red', skipped: 'gray', passed: 'green' }[state]

    if (shown(test).length > 0) say(`${indent}▶ ${name}`)
    const below = shown(test).flatMap((child) => visit(child, `${indent}  `))
    say(
      styleText(colour, `${indent}${mark} ${name} (${test.ms.toFixed(1)}ms)${remark}`),
      ...notes.map((note) => `${indent}ℹ ${note}`),
    )
    const error = errorOf(test)
    const fullName = lineage(test)
      .slice(1)
      .map((it) => it.name)
      .join(' > ')
    return test.kind === 'test' || error ? [...below, { file, name: fullName || name, state, error }] : below
  }
  const results = shown(root).flatMap((test) => visit(test, ''))
  if (!root.failure) return results
  return [...results, ...visit({ ...root, name: file, children: [] }, '')]
}

/** Returns whether all is well. */
export function reportTotals(results: TestResult[]): boolean {
  const count = (state: TestResult['state']) => results.filter((it) => it.state === state).length
  const totals = {
    tests: results.length,
    pass: count('passed'),
    fail: count('failed'),
    skipped: count('skipped'),
  }
  say(...Object.entries(totals).map(([name, total]) => styleText('blue', `ℹ ${name} ${total}`)))
  if (totals.fail > 0) say('', styleText('red', '✖ failing tests:'))
  for (const { file, name, error } of results) {
    if (error) say('', `test at ${file}`, styleText('red', `✖ ${name}`), error.replace(/^(?=.)/gm, '  '))
  }
  reportResults(results)
  return totals.fail === 0
}
