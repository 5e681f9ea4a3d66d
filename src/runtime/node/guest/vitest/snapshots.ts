import path from 'node:path'
import { chai, equals, iterableEquality, recordAsyncExpect, subsetEquality } from '@vitest/expect'
import type { Test } from '@vitest/runner'
import { getTestName } from '@vitest/runner/utils'
import { SnapshotClient, stripSnapshotIndentation, type SnapshotEnvironment } from '@vitest/snapshot'
import { placesIn } from '../stack'
import { fs } from '../volume'

type Assertion = Chai.AssertionStatic & Chai.Assertion

const { util } = chai

export const snapshots = new SnapshotClient({
  isEqual: (received, expected) => equals(received, expected, [iterableEquality, subsetEquality]),
})

export const snapshotEnvironment: SnapshotEnvironment = {
  getVersion: () => '1',
  getHeader: () => '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html',
  resolvePath: async (file) => path.join(path.dirname(file), '__snapshots__', `${path.basename(file)}.snap`),
  resolveRawPath: async (file, raw) => path.resolve(path.dirname(file), raw),
  readSnapshotFile: async (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : null),
  removeSnapshotFile: async (file) => fs.rmSync(file, { force: true }),
  async saveSnapshotFile(file, text) {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, text)
  },
}

function testOf(assertion: Assertion, matcher: string): Test {
  const test: Test | undefined = util.flag(assertion, 'vitest-test')
  if (!test) throw new Error(`'${matcher}' cannot be used without test context`)
  if (util.flag(assertion, 'negate')) throw new Error(`${matcher} cannot be used with "not"`)
  return test
}

const identify = (test: Test) => ({ filepath: test.file.filepath, name: getTestName(test), testId: test.id })

function thrownBy(assertion: Assertion): unknown {
  const subject: unknown = util.flag(assertion, 'object')
  if (util.flag(assertion, 'promise')) return subject
  if (typeof subject !== 'function')
    throw new Error(`expected must be a function, received ${typeof subject}`)
  try {
    subject()
  } catch (error) {
    return error
  }
  throw new Error("snapshot function didn't throw")
}

/** The client looks for the call two frames under this name, and our stacks hold only the project's frames. */
function inlineCallSite(assertion: Assertion): Error {
  const [place] = placesIn((util.flag(assertion, 'error') ?? new Error()).stack)
  const frames = ['__INLINE_SNAPSHOT__', 'matcher', 'test'].map(
    (name) => `    at ${name} (${place!.file}:${place!.line}:${place!.column + 1})`,
  )
  return Object.assign(new Error(), { stack: ['Error', ...frames].join('\n') })
}

export function addSnapshotMatchers(): void {
  const subjectOf = (assertion: Assertion) => util.flag(assertion, 'object')
  for (const [stem, receive] of [
    ['toMatch', subjectOf],
    ['toThrowErrorMatching', thrownBy],
  ] as const) {
    for (const isInline of [false, true]) {
      const assertionName = `${stem}${isInline ? 'Inline' : ''}Snapshot`
      util.addMethod(chai.Assertion.prototype, assertionName, function (this: Assertion, ...args: unknown[]) {
        const texts = args.filter((it) => typeof it === 'string')
        const inlineSnapshot = isInline ? texts.shift() : undefined
        snapshots.assert({
          ...identify(testOf(this, assertionName)),
          received: receive(this),
          properties: args.find((it) => typeof it === 'object') ?? undefined,
          message: texts[0],
          isInline,
          inlineSnapshot: inlineSnapshot && stripSnapshotIndentation(inlineSnapshot),
          error: isInline ? inlineCallSite(this) : undefined,
          assertionName,
        })
      })
    }
  }
  util.addMethod(chai.Assertion.prototype, 'toMatchFileSnapshot', function (this: Assertion, file: string) {
    const test = testOf(this, 'toMatchFileSnapshot')
    const matching = snapshots.assertRaw({
      ...identify(test),
      received: subjectOf(this),
      rawSnapshot: { file },
    })
    return recordAsyncExpect(test, matching, 'expect(actual).toMatchFileSnapshot(expected)', new Error())
  })
}
