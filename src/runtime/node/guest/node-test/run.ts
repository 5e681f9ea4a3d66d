import path from 'node:path'
import type { Invocation } from '../../../../protocol/engine'
import { process } from '../builtins/process'
import { isExit } from '../lifecycle'
import { findFiles, projectPath, runEach, type FileRun } from '../test-files'
import { fs } from '../volume'
import { createHarness, type Selection } from './harness'
import { Report } from './report'

const EXTENSIONS = '{js,cjs,mjs,ts,cts,mts}'
const DEFAULT_PATTERNS = ['**/*[._-]test', '**/test-*', '**/test', '**/test/**/*'].map(
  (it) => `${it}.${EXTENSIONS}`,
)

interface TestRun {
  invocation: Invocation
  flags: Map<string, string[]>
  patterns: string[]
  /** Runs a file as the main module, with this as its `node:test`. */
  runFile(file: string, testModule: object): Promise<unknown>
}

/** `node:test` for a file that is run without `--test`. It reports when the process exits. */
export function standaloneTestModule(): object {
  const { module, root } = createHarness({}, () => {
    const report = new Report()
    process.on('exit', () => {
      report.addFile(root, projectPath(process.argv[1] ?? '[eval]'))
      if (!report.end()) process.exitCode = 1
    })
  })
  return module
}

/** `node --test`. */
export function runNodeTests(
  { invocation, flags, patterns, runFile }: TestRun,
  onExit: (code: number) => void,
): void {
  const files = new Set(
    patterns.length > 0 ? patterns.flatMap(filesFor) : findFiles(invocation.cwd, DEFAULT_PATTERNS),
  )
  const selection: Selection = {
    only: flags.has('--test-only'),
    names: flags.get('--test-name-pattern')?.map(toRegExp),
    skipNames: flags.get('--test-skip-pattern')?.map(toRegExp),
    timeout: Number(flags.get('--test-timeout')?.at(-1)),
  }
  const report = new Report()

  function start(file: string): FileRun {
    const { module, root, finish } = createHarness(selection)
    return {
      async main() {
        await runFile(file, module).catch((error: unknown) => isExit(error) || (root.failure ??= { error }))
        void finish()
      },
      onExit(code) {
        if (code !== 0) root.failure ??= { error: `The file's process exited with code ${code}.` }
        report.addFile(root, projectPath(file))
      },
    }
  }

  runEach([...files], invocation, start, () => onExit(report.end() ? 0 : 1))
}

function filesFor(pattern: string): string[] {
  const stats = fs.statSync(pattern, { throwIfNoEntry: false })
  if (stats?.isFile()) return [path.resolve(pattern)]
  const inFolder = path.basename(pattern) === 'test' ? [`**/*.${EXTENSIONS}`] : DEFAULT_PATTERNS
  const found = stats ? findFiles(path.resolve(pattern), inFolder) : findFiles(process.cwd(), [pattern])
  if (found.length === 0) throw new Error(`Could not find '${pattern}'`)
  return found
}

function toRegExp(written: string): RegExp {
  const [, source = written, flags] = /^\/(.*)\/([a-z]*)$/.exec(written) ?? []
  return new RegExp(source, flags)
}
