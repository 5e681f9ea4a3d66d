import path from 'node:path'
import { chai } from 'vitest'
import type { SnapshotEnvironment } from 'vitest/runtime'
import { placesIn } from '../stack'
import { fs } from '../volume'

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

/** Vitest finds an inline snapshot's call under a frame of its own, and our stacks hold only the project's. */
function withVitestFrame({ stack }: Error): Error {
  const [place] = placesIn(stack)
  const frame = `__INLINE_SNAPSHOT_OFFSET_0__ (${place!.file}:${place!.line}:${place!.column + 1})`
  return Object.assign(new Error(), { stack: `Error\n    at ${frame}` })
}

for (const name of ['toMatchInlineSnapshot', 'toThrowErrorMatchingInlineSnapshot']) {
  chai.Assertion.overwriteMethod(
    name,
    (match: (...args: unknown[]) => unknown) =>
      function (this: object, ...args: unknown[]) {
        chai.util.flag(this, 'error', withVitestFrame(chai.util.flag(this, 'error') ?? new Error()))
        return match.apply(this, args)
      },
  )
}
