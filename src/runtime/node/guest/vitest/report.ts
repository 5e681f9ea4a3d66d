import { inspect } from 'node-inspect-extracted'
import type { RunnerTask } from 'vitest'
import { plural } from '../../../../fs/text'
import type { TestResult } from '../../../../protocol/node'
import { styleText } from '../builtins/util'
import { excerpt, placesIn } from '../stack'
import { projectPath, say } from '../test-files'
import type { FileOutcome } from './runner'

type State = TestResult['state']

const COLOURS = { failed: 'red', passed: 'green', skipped: 'yellow' }
const MARKS = { failed: '×', passed: '✓', skipped: '↓' }
const MAX_FRAMES = 5

const mark = (state: State) => styleText(COLOURS[state], MARKS[state])

/** A file has failed if anything in it has, and is skipped if all of it is. */
function stateOfAll(results: TestResult[]): State {
  return (
    (['failed', 'passed'] as const).find((state) => results.some((it) => it.state === state)) ?? 'skipped'
  )
}

export function describeFailure(error: unknown): string {
  const { name = 'Error', message, diff, stack, cause } = Object(error) as Partial<Error> & { diff?: string }
  if (message === undefined) return `Thrown: ${inspect(error)}`
  const places = placesIn(stack).filter(({ file }) => !file.includes('/node_modules/'))
  const frames = places.slice(0, MAX_FRAMES).map((place, index) => {
    const where = ` ❯ ${projectPath(place.file)}:${place.line}:${place.column + 1}\n`
    return index === 0 ? where + excerpt(place).replace(/^(?=.)/gm, '   ') : where
  })
  const parts = [
    `${name}: ${message}`,
    diff,
    frames.join('').trimEnd(),
    cause && `Caused by: ${describeFailure(cause)}`,
  ]
  return parts.filter(Boolean).join('\n\n')
}

/** A test that should have run and has no result has failed. */
export function resultsOf({ file: absolute, task: root, errors }: FileOutcome): TestResult[] {
  const file = projectPath(absolute)
  function visit(task: RunnerTask): TestResult[] {
    const name = task.fullTestName ?? file
    const error =
      task.result?.state === 'fail' ? task.result.errors?.map(describeFailure).join('\n\n') : undefined
    if (task.type === 'suite') {
      return [
        ...(error ? [{ file, name, state: 'failed' as const, error }] : []),
        ...task.tasks.flatMap(visit),
      ]
    }
    if (task.result?.state === 'pass') return [{ file, name, state: 'passed' }]
    const isSkipped = [task.mode, task.result?.state].some((it) => it === 'skip' || it === 'todo')
    if (isSkipped && !error) return [{ file, name, state: 'skipped' }]
    return [{ file, name, state: 'failed', error: error ?? 'The test did not finish.' }]
  }
  const outside = errors.map((error): TestResult => ({
    file,
    name: 'Unhandled error',
    state: 'failed',
    error: describeFailure(error),
  }))
  return [...(root ? visit(root) : []), ...outside]
}

export function reportFile(file: string, results: TestResult[], isVerbose: boolean): void {
  const listed = results.filter(({ state }) => isVerbose || state === 'failed')
  say(
    ` ${mark(stateOfAll(results))} ${projectPath(file)} (${plural(results.length, 'test')})`,
    ...listed.map(({ state, name }) => `   ${mark(state)} ${name}`),
  )
}

export function reportTotals(files: TestResult[][], snapshotsWritten: number, ms: number): void {
  const results = files.flat()
  for (const { file, name, error } of results) {
    if (error)
      say(
        '',
        `${styleText(['red', 'inverse'], ' FAIL ')} ${name === file ? file : `${file} > ${name}`}`,
        error,
      )
  }
  const tally = (states: State[]) => {
    const counts = (['failed', 'passed', 'skipped'] as const).map(
      (state) => [state, states.filter((it) => it === state).length] as const,
    )
    const parts = counts.flatMap(([state, count]) =>
      count > 0 ? [styleText(COLOURS[state], `${count} ${state}`)] : [],
    )
    return `${parts.join(' | ')} (${states.length})`
  }
  say('')
  if (snapshotsWritten > 0) say(`  Snapshots  ${snapshotsWritten} written`)
  say(
    ` Test Files  ${tally(files.map(stateOfAll))}`,
    `      Tests  ${tally(results.map(({ state }) => state))}`,
    `   Duration  ${Math.round(ms)}ms`,
  )
}
