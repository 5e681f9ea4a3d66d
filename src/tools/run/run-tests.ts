import * as z from 'zod'
import type { TestResult } from '../../chat/card'
import { workingPath } from '../../fs/path'
import { clipMiddle, decodeText, messageOf } from '../../fs/text'
import { quoteWord } from '../../protocol/engine'
import type { CommandOutcome } from '../../protocol/shell'
import { defineTool, type ToolContext, type ToolOutput } from '../tool'
import { OUTPUT_KEPT, prepareCommand, report, shellOf } from './command'
import { NODE_REPORTER_OPTION, splitReports, VITEST_REPORTERS, withoutReports } from './test-reports'

/** Enough for the report of a large suite to arrive whole. */
const REPORT_ROOM = 16_000_000
const SHOWN = { passed: 30, failed: 10, errorCharacters: 1000 }

export const runTests = defineTool({
  name: 'run_tests',
  description: "Run the project's tests (npm test), or those in one file, and get each test's result.",
  input: z.object({ path: z.string().optional() }),
  needs: 'run',
  service: 'shell',
  async prepare({ path }, context) {
    const { words, env } = await testCommand(path && workingPath(path), context)
    const { effects, run } = await prepareCommand(words.map(quoteWord).join(' '), context)
    const limits = { timeoutSeconds: 600, keep: REPORT_ROOM, fresh: env }
    return { effects, run: async () => describe(await run(limits, withoutReports(context.output))) }
  },
})

async function testCommand(path: string | undefined, context: ToolContext) {
  const script = await testScript(context)
  const runner = script ?? ((await importsVitest(context)) ? 'vitest run' : 'node --test')
  const isNode = /\s--test\b/.test(runner)
  const isReal = (await shellOf(context).engine()) === 'webcontainer'
  const reporter = /\bvitest\b/.test(runner) ? VITEST_REPORTERS : /\bjest\b/.test(runner) ? ['--json'] : []
  const args = [...(isReal ? reporter : []), ...(path ? [path] : [])]
  const env: Record<string, string> = { LATCH_TEST_REPORT: '1' }
  if (isReal && isNode && !runner.includes('--test-reporter')) env.NODE_OPTIONS = NODE_REPORTER_OPTION
  const words = script ? ['npm', 'test', ...(args.length > 0 ? ['--'] : [])] : runner.split(' ')
  return { words: [...words, ...args], env }
}

async function testScript({ access }: ToolContext): Promise<string | undefined> {
  const manifest = await access.files.read('package.json')
  if (!manifest) return undefined
  try {
    const script: unknown = JSON.parse(decodeText(manifest.bytes))?.scripts?.test
    // `npm init` writes a script that only says so.
    return typeof script === 'string' && !script.includes('no test specified') ? script : undefined
  } catch (error) {
    throw new Error(`package.json is not valid JSON: ${messageOf(error)}`, { cause: error })
  }
}

async function importsVitest({ search, signal }: ToolContext): Promise<boolean> {
  return (await search.grep({ pattern: `from ['"]vitest['"]`, limit: 1 }, signal)).lines.length > 0
}

function describe(outcome: CommandOutcome): ToolOutput {
  const { tests, rest } = splitReports(outcome.output)
  if (tests.length === 0) {
    return report(
      { ...outcome, output: clipMiddle(rest, OUTPUT_KEPT) },
      'No results for single tests were reported',
    )
  }
  const inState = (state: TestResult['state']) => tests.filter((test) => test.state === state)
  const summary = (['failed', 'passed', 'skipped'] as const)
    .flatMap((state) => (inState(state).length > 0 ? [`${inState(state).length} ${state}`] : []))
    .join(', ')
  const failures = inState('failed')
  const others = tests.filter(({ state }) => state !== 'failed')
  const lines = [
    summary,
    ...failures.map(({ file, name, error = '' }, index) => {
      const detail = index < SHOWN.failed ? `\n${clipMiddle(error, SHOWN.errorCharacters)}` : ''
      return `FAILED ${file} > ${name}${detail}`
    }),
    ...(others.length > SHOWN.passed
      ? []
      : others.map(({ file, name, state }) => `${state} ${file} > ${name}`)),
    // What the tests logged, or what else went wrong, such as an unhandled rejection.
    ...(outcome.exitCode === 0 ? [] : ['', 'Output:', clipMiddle(rest.trim(), OUTPUT_KEPT / 4)]),
  ]
  const result = report({ ...outcome, output: clipMiddle(lines.join('\n'), 2 * OUTPUT_KEPT) })
  return { ...result, summary, failed: result.failed || failures.length > 0, card: { kind: 'tests', tests } }
}
