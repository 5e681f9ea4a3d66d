import * as z from 'zod'
import type { TestResult } from '../../chat/card'
import { PROJECT_ROOT } from '../../protocol/engine'

const MARK = '::tests::'

/** Makes real Node's test runner end with the line that the embedded engine's does. */
const NODE_REPORTER = `export default async function* (events) {
  const tests = []
  for await (const { type, data } of events) {
    if (type === 'test:stdout' || type === 'test:stderr') yield data.message
    if ((type !== 'test:pass' && type !== 'test:fail') || data.details.type === 'suite') continue
    const state = data.skip || data.todo ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed'
    const error = data.details.error?.cause ?? data.details.error
    tests.push({ file: data.file ?? '', name: data.name, state, error: error && String(error.stack ?? error) })
  }
  yield '\\n${MARK}' + JSON.stringify(tests) + '\\n'
}`

/** Vitest 5 writes its JSON report into the project, unless given an option that its command line lacks. */
const TO_STDOUT = `export default class {
  onInit({ reporters }) {
    for (const { options } of reporters) if (options) options.stdout = true
  }
}`

const moduleUrl = (source: string) => `data:text/javascript,${encodeURIComponent(source)}`

export const NODE_REPORTER_OPTION = `--test-reporter=${moduleUrl(NODE_REPORTER)}`
export const VITEST_REPORTERS = ['--reporter=json', `--reporter=${moduleUrl(TO_STDOUT)}`]

const ownReport = z.array(
  z.object({
    file: z.string(),
    name: z.string(),
    state: z.enum(['passed', 'failed', 'skipped']),
    error: z.string().optional(),
  }),
)

/** What Jest prints with --json, and vitest with --reporter=json. */
const jestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      message: z.string().optional(),
      assertionResults: z.array(
        z.object({
          fullName: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
})

function fromJest({ testResults }: z.infer<typeof jestReport>): TestResult[] {
  return testResults.flatMap(({ name: file, message, assertionResults }): TestResult[] => {
    if (assertionResults.length === 0 && message)
      return [{ file, name: '(loading)', state: 'failed', error: message }]
    return assertionResults.map(({ fullName, status, failureMessages }) => ({
      file,
      name: fullName.trim(),
      state: status === 'passed' || status === 'failed' ? status : 'skipped',
      error: failureMessages?.join('\n') || undefined,
    }))
  })
}

function testsIn(line: string): TestResult[] | undefined {
  try {
    if (line.startsWith(MARK)) return ownReport.parse(JSON.parse(line.slice(MARK.length)))
    return line.startsWith('{"num') ? fromJest(jestReport.parse(JSON.parse(line))) : undefined
  } catch {
    // The project's own code printed something that only looks like a report.
    return undefined
  }
}

/** Takes the runners' reports out of their output. */
export function splitReports(output: string): { tests: TestResult[]; rest: string } {
  const lines = output.split('\n').map((line) => ({ line, tests: testsIn(line) }))
  return {
    tests: lines
      .flatMap(({ tests }) => tests ?? [])
      .map((test) => ({ ...test, file: test.file.replace(new RegExp(`^(file://)?${PROJECT_ROOT}/`), '') })),
    rest: lines.flatMap(({ line, tests }) => (tests ? [] : [line])).join('\n'),
  }
}

/** Output as it streams, up to the first report, which is for us and not for people. */
export function withoutReports(onOutput: (text: string) => void): (text: string) => void {
  let hasReported = false
  return (text) => {
    if (hasReported) return
    const start = text.search(/^(::tests::|\{"num)/m)
    hasReported = start !== -1
    onOutput(hasReported ? text.slice(0, start) : text)
  }
}
