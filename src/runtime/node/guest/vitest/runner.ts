// Vitest's runner, `expect` and `vi` read their settings from the worker that they run in. This stands for that worker.
import path from 'node:path'
import {
  TestRunner,
  type RunnerTestFile,
  type SerializedConfig,
  type SnapshotResult,
  type TestAnnotation,
  type WorkerGlobalState,
} from 'vitest'
import { setSafeTimers, startTests } from 'vitest/internal/browser'
import { process } from '../builtins/process'
import { hold } from '../event-loop'
import type { Loader } from '../modules/loader'
import type { Options } from './options'
import { snapshotEnvironment } from './snapshots'

/** Filled in as the file runs, so that there is something to report if it never finishes. */
export interface FileOutcome {
  file: string
  task?: RunnerTestFile
  /** What went wrong outside any test. */
  errors: unknown[]
  snapshotsWritten: number
}

setSafeTimers()

export async function runWithVitest(outcome: FileOutcome, options: Options, loader: Loader): Promise<void> {
  const config = configOf(options)
  const cleanUps: (() => unknown)[] = []
  const worker = {
    config,
    filepath: outcome.file,
    ctx: { pool: 'threads' },
    environment: { name: options.environment },
    metaEnv: process.env,
    providedContext: options.provide,
    resolvingModules: loader.dynamicImports,
    evaluatedModules: { idToModuleMap: new Map() },
    durations: { fetch: 0 },
    onCleanup: (cleanUp: () => unknown) => cleanUps.push(cleanUp),
    rpc: {
      snapshotSaved: ({ added, updated }: SnapshotResult) => (outcome.snapshotsWritten = added + updated),
    },
  } satisfies Partial<Record<keyof WorkerGlobalState, unknown>>
  Object.defineProperty(globalThis, '__vitest_worker__', { value: worker, configurable: true })

  const runner = Object.assign(new TestRunner(config), {
    trace: undefined,
    importFile: (file: string) => loader.import(file, '/'),
    onCollectStart: (task: RunnerTestFile) => void (outcome.task = task),
    // The runner's timeouts do not keep a process alive, and a test that hangs must reach its own.
    onBeforeRunFiles: () => hold(outcome),
    onTestAnnotate: async (_: unknown, annotation: TestAnnotation) => annotation,
  })
  await startTests([outcome.file], runner)
  for (const cleanUp of cleanUps) await cleanUp()
}

function configOf(options: Options): SerializedConfig {
  const { root, update, snapshotFormat, testNamePattern, setupFiles, sequence } = options
  const updateSnapshot = update === true ? 'all' : update || (process.env.CI ? 'none' : 'new')
  return {
    ...options,
    name: undefined,
    setupFiles: [setupFiles]
      .flat()
      .map((it) => (/^[./]|\.[cm]?[jt]sx?$/.test(it) ? path.resolve(root, it) : it)),
    testNamePattern: testNamePattern ? new RegExp(testNamePattern) : undefined,
    sequence: { seed: Date.now(), hooks: 'stack', concurrent: sequence?.concurrent, setupFiles: 'list' },
    fakeTimers: { loopLimit: 10_000, shouldClearNativeTimers: true, ...options.fakeTimers },
    snapshotOptions: { updateSnapshot, snapshotEnvironment, snapshotFormat },
    benchmark: { enabled: false },
    experimental: { importDurations: { limit: 0 } },
  } as unknown as SerializedConfig
}
