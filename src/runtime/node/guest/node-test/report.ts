import { inspect } from 'node-inspect-extracted'
import type { TestResult } from '../../../../protocol/node'
import { styleText } from '../builtins/util'
import { reportResults, say } from '../test-files'
import { fullNameOf, lineage, TimeoutError, type Test } from './harness'

const UNFINISHED =
  'The test had not finished when its process ended. It may be waiting for a promise that nothing settles.'

/** How a test can end, by the names in Node's totals. */
const ENDINGS = {
  pass: { state: 'passed', mark: '✔', colour: 'green' },
  fail: { state: 'failed', mark: '✖', colour: 'red' },
  cancelled: { state: 'failed', mark: '✖', colour: 'red' },
  skipped: { state: 'skipped', mark: '﹣', colour: 'gray' },
  todo: { state: 'skipped', mark: '✔', colour: 'gray' },
} as const

type Ending = keyof typeof ENDINGS

const now = performance.now.bind(performance)

const shown = (test: Test) => test.children.filter(({ state }) => state !== 'filtered')

function endingOf(test: Test): Ending {
  if (lineage(test).some(({ options }) => options.skip)) return 'skipped'
  if (lineage(test).some(({ options }) => options.todo)) return 'todo'
  if (test.failure) return test.failure.error instanceof TimeoutError ? 'cancelled' : 'fail'
  if (test.state === 'unfinished' && test.kind === 'test') return 'cancelled'
  return shown(test).some((child) => ENDINGS[endingOf(child)].state === 'failed') ? 'fail' : 'pass'
}

function remarkOn({ options: { skip, todo, expectFailure } }: Test): string {
  const reason = skip || todo
  if (reason) return ` # ${reason === true ? (skip ? 'SKIP' : 'TODO') : reason}`
  return expectFailure ? ' # EXPECTED FAILURE' : ''
}

/** Prints as Node's `spec` reporter does. */
export class Report {
  private readonly started = now()
  private readonly results: TestResult[] = []
  private readonly totals = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 }

  /** A file that fails outside its tests, or declares none, is a test itself. */
  addFile(root: Test, file: string): void {
    for (const test of shown(root)) this.add(test, file, '')
    if (root.failure || root.children.length === 0)
      this.add({ ...root, kind: 'test', state: 'finished', name: file, children: [] }, file, '')
  }

  /** Returns whether all is well. */
  end(): boolean {
    const totals = { ...this.totals, duration_ms: (now() - this.started).toFixed(1) }
    const failed = this.results.filter(({ state }) => state === 'failed')
    say(...Object.entries(totals).map(([name, total]) => styleText('blue', `ℹ ${name} ${total}`)))
    if (failed.length > 0) say('', styleText('red', '✖ failing tests:'))
    for (const { file, name, error } of failed) {
      if (error) say('', `test at ${file}`, styleText('red', `✖ ${name}`), error.replace(/^(?=.)/gm, '  '))
    }
    reportResults(this.results)
    return failed.length === 0
  }

  private add(test: Test, file: string, indent: string): void {
    const { kind, name, failure, notes, ms } = test
    const ending = endingOf(test)
    const { state, colour } = ENDINGS[ending]
    const mark = ending === 'todo' && failure ? '⚠' : ENDINGS[ending].mark

    if (shown(test).length > 0) say(`${indent}▶ ${name}`)
    for (const child of shown(test)) this.add(child, file, `${indent}  `)
    say(
      styleText(colour, `${indent}${mark} ${name} (${ms.toFixed(1)}ms)${remarkOn(test)}`),
      ...notes.map((note) => `${indent}ℹ ${note}`),
    )
    const cause = failure ? inspect(failure.error) : ending === 'cancelled' ? UNFINISHED : undefined
    const error = state === 'failed' ? cause : undefined
    if (kind === 'test' || error) this.results.push({ file, name: fullNameOf(test) || name, state, error })
    this.totals[`${kind}s`]++
    if (kind === 'test') this.totals[ending]++
  }
}
