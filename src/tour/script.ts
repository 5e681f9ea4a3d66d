// The tour's words are fixed, and say so. Its calls run for real, and its verdict follows their results.
import type { FindingsReport } from '../chat/card'
import type { Reply, UserMessage } from '../chat/entry'
import type { Message } from '../chat/message'
import { planToMarkdown, type Plan } from '../chat/plan'
import type { ModeName } from '../modes/table'

const PLAN: Plan = {
  title: 'Refuse fractions of a cent',
  summary: '`allocate` silently loses money when the amount is not a whole number of cents. Make it say so.',
  steps: [
    {
      title: 'Check the amount',
      detail: 'Throw from `allocate` unless the amount is an integer.',
      files: ['src/allocate.ts'],
    },
    { title: 'Test it', detail: 'Add a case for 10.5 cents.', files: ['test/allocate.test.ts'] },
  ],
  risks: ['A caller that passes a fraction now gets an error, where it got a wrong answer.'],
  checks: ['npm test'],
}

export const TOUR_MESSAGES = {
  ask: 'Can this library ever lose a cent?',
  plan: 'Plan a fix for that.',
  assess: `Assess the build of “${PLAN.title}” against its plan, and run its checks.`,
}

/** Only the tour's own messages have a scripted answer. */
export function isScripted({ mode, text, builds }: Omit<UserMessage, 'type'>): boolean {
  if (builds) return planToMarkdown(builds.plan) === planToMarkdown(PLAN)
  return Object.entries(TOUR_MESSAGES).some(
    ([scriptedMode, scripted]) => mode === scriptedMode && text === scripted,
  )
}

type Result = Extract<Message, { role: 'tool' }>

type Line = { text: string; calls?: [name: string, args: object][] }

const read = (path: string): [string, object] => ['read_file', { path }]

const insertBefore = (path: string, anchor: string, added: string): [string, object] => [
  'edit_file',
  { path, old_text: anchor, new_text: added + anchor },
]

const RUN_TESTS: [string, object] = ['shell', { command: 'npm test' }]

const SCENES: Partial<Record<ModeName, ((results: Result[]) => Line)[]>> = {
  ask: [
    () => ({ text: 'I will read how it rounds.', calls: [read('src/allocate.ts')] }),
    () => ({
      text: 'To show you the wall, I will now try to delete that file. Ask mode is read-only.',
      calls: [['delete_file', { path: 'src/allocate.ts' }]],
    }),
    () => ({
      text: 'It can. `src/allocate.ts:15` hands out the whole cents that rounding leaves over, so whole amounts always add up. But nothing checks that the amount is whole: `allocate(10.5, [1, 1])` gives `[5, 5]`.',
    }),
  ],
  plan: [
    () => ({ text: 'I will see how the tests are written.', calls: [read('test/allocate.test.ts')] }),
    () => ({ text: 'Here is the plan.', calls: [['propose_plan', PLAN]] }),
  ],
  build: [
    () => ({
      text: 'Your click approved these two files and the check.',
      calls: [
        insertBefore(
          'src/allocate.ts',
          '  const total = sum(weights)',
          "  if (!Number.isInteger(amount)) throw new Error('An amount must be a whole number of cents')\n",
        ),
        insertBefore(
          'test/allocate.test.ts',
          "test('refuses weights",
          "test('refuses a fraction of a cent', () => {\n  expect(() => allocate(10.5, [1, 1])).toThrow('whole number')\n})\n\n",
        ),
        RUN_TESTS,
      ],
    }),
    (results) => ({
      text: results.some(({ isError }) => isError)
        ? 'Not all of that went through: the cards above say why. A script cannot work around it, but a model can.'
        : 'Both steps are done, and the tests pass. The receipt has the diffs, and can undo them.',
    }),
  ],
  assess: [
    () => ({ text: 'I will run the tests on a throw-away copy.', calls: [['git_diff', {}], RUN_TESTS] }),
    (results) => ({ text: 'Here is the verdict.', calls: [['report_findings', verdictOn(results.at(-1)!)]] }),
  ],
}

function verdictOn(tests: Result): FindingsReport {
  if (!tests.isError)
    return { verdict: 'pass', summary: '`npm test` passes on a copy of the project.', findings: [] }
  return {
    verdict: 'fail',
    summary: '`npm test` did not pass on a copy of the project.',
    findings: [{ severity: 'high', title: 'The tests do not pass', detail: tests.text.slice(-1000) }],
  }
}

/** The next line of a mode's scene, going by how far the turn has come. */
export function nextLine(mode: string, messages: readonly Message[]): Pick<Reply, 'text' | 'calls'> {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'))
  const say = SCENES[mode as ModeName]?.[turn.filter(({ role }) => role === 'assistant').length]
  const { text, calls = [] } = say?.(turn.filter((it) => it.role === 'tool')) ?? {
    text: 'The script ends here.',
  }
  return {
    text: `*Scripted:* ${text}`,
    calls: calls.map(([name, args]) => ({ id: '', name, args: JSON.stringify(args) })),
  }
}
