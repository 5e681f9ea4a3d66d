import path from 'node:path'
import { version } from 'vitest/package.json'
import type { Invocation } from '../../../../protocol/engine'
import type { TestResult } from '../../../../protocol/node'
import { process } from '../builtins/process'
import { runProcess } from '../lifecycle'
import { Sources } from '../modules/sources'
import { findFiles, reportResults, runEach, say, type FileRun } from '../test-files'
import { runTestFile } from './file'
import { loadOptions, type Options } from './options'
import { describeFailure, reportFile, reportTotals, resultsOf } from './report'
import type { FileOutcome } from './runner'

const now = performance.now.bind(performance)

/** `vitest`, which runs once: there is no watch mode. */
export function runVitest(invocation: Invocation, onExit: (code: number) => void): void {
  const args = invocation.argv.slice(1)
  if (args.includes('--version') || args.includes('-v')) {
    say(`vitest/${version} (embedded)`)
    return onExit(0)
  }
  const sources = new Sources(true)
  let options: Options | undefined
  runProcess(
    async () => {
      try {
        options = await loadOptions(args, sources)
      } catch (error) {
        process.stderr.write(`${describeFailure(error)}\n`)
      }
      process.exit()
    },
    () => (options ? runFiles(invocation, options, sources, onExit) : onExit(1)),
  )
}

function runFiles(
  invocation: Invocation,
  options: Options,
  sources: Sources,
  onExit: (code: number) => void,
): void {
  const started = now()
  const { root, dir = '.', include, exclude, filters } = options
  const isWanted = (file: string) =>
    filters.length === 0 ||
    filters.some(
      (it) =>
        file.startsWith(path.resolve(it)) ||
        path.relative(root, file).toLowerCase().includes(it.toLowerCase()),
    )
  const files = findFiles(path.resolve(root, dir), include, exclude).filter(isWanted)
  if (files.length === 0) {
    say(
      'No test files found.',
      ...(filters.length > 0 ? [`filter: ${filters.join(', ')}`] : []),
      `include: ${include.join(', ')}`,
    )
    reportResults([])
    return onExit(options.passWithNoTests ? 0 : 1)
  }

  const reported: TestResult[][] = []
  let snapshotsWritten = 0

  function start(file: string): FileRun {
    const outcome: FileOutcome = { file, errors: [], snapshotsWritten: 0 }
    let hasFinished = false
    return {
      async main() {
        const { exit } = process
        await runTestFile(outcome, options, sources).catch((error: unknown) => outcome.errors.push(error))
        hasFinished = true
        exit()
      },
      onExit() {
        if (!hasFinished)
          outcome.errors.push(new Error('The file waits for a promise that nothing can settle.'))
        reported.push(resultsOf(outcome))
        snapshotsWritten += outcome.snapshotsWritten
        reportFile(file, reported.at(-1)!, String(options.reporters).includes('verbose'))
      },
    }
  }

  runEach(files, invocation, start, () => {
    reportTotals(reported, snapshotsWritten, now() - started)
    reportResults(reported.flat())
    onExit(reported.flat().some(({ state }) => state === 'failed') ? 1 : 0)
  })
}
