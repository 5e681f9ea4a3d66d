// What the two test runners share: finding files, giving each a process of its own, and the report.
import path from 'node:path'
import { stripVTControlCharacters } from 'node-inspect-extracted'
import picomatch from 'picomatch/posix'
import { PROJECT_ROOT, type Invocation } from '../../../protocol/engine'
import type { TestResult } from '../../../protocol/node'
import { process } from './builtins/process'
import { showsColour } from './builtins/util'
import { print } from './channel'
import { runProcess, startProcess } from './lifecycle'
import { fs } from './volume'

export interface FileRun {
  main(): unknown
  /** Called when its process has ended, whether or not `main` had. */
  onExit(code: number): void
}

/** Absolute paths, sorted. The patterns start at `root`. */
export function findFiles(root: string, include: string[], exclude: string[] = []): string[] {
  const matcher = (patterns: string[]) =>
    picomatch(
      patterns.map((it) => path.relative(root, path.resolve(root, it))),
      { dot: true },
    )
  const [isIncluded, isExcluded] = [matcher(include), matcher(exclude)]
  const visit = (folder: string): string[] =>
    fs.readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
      const file = path.join(folder, entry.name)
      if (entry.name === 'node_modules' || isExcluded(file)) return []
      if (entry.isDirectory()) return visit(file)
      return isIncluded(file) ? [path.join(root, file)] : []
    })
  return visit('.').sort()
}

/** Runs files one after another in this worker, and puts the global scope back after each. */
export function runEach(
  files: string[],
  invocation: Invocation,
  start: (file: string) => FileRun,
  onDone: () => void,
): void {
  const [file, ...rest] = files
  startProcess(invocation)
  if (file === undefined) return onDone()
  const globals = Object.getOwnPropertyDescriptors(globalThis)
  process.argv = [process.execPath, file]
  const run = start(file)
  runProcess(run.main, (code) => {
    run.onExit(code)
    for (const name of Object.getOwnPropertyNames(globalThis)) {
      if (!(name in globals)) Reflect.deleteProperty(globalThis, name)
    }
    for (const [name, descriptor] of Object.entries(globals))
      Reflect.defineProperty(globalThis, name, descriptor)
    runEach(rest, invocation, start, onDone)
  })
}

export const projectPath = (file: string): string => path.relative(PROJECT_ROOT, file)

/** Past `process.stdout`, which a test may have replaced. */
export function say(...lines: string[]): void {
  const text = `${lines.join('\n')}\n`
  print('stdout', showsColour() ? text : stripVTControlCharacters(text))
}

export function reportResults(results: TestResult[]): void {
  if (process.env.LATCH_TEST_REPORT !== '1') return
  const plain = results.map((it) => ({ ...it, error: it.error && stripVTControlCharacters(it.error) }))
  say(`::tests::${JSON.stringify(plain)}`)
}
