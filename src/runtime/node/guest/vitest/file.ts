import path from 'node:path'
import { chai, GLOBAL_EXPECT, type ExpectStatic } from '@vitest/expect'
import * as tasks from '@vitest/runner'
import { getTestName, getTests } from '@vitest/runner/utils'
import { setSafeTimers } from '@vitest/utils/timers'
import { process } from '../builtins/process'
import { timerPromises } from '../builtins/timers'
import { hold } from '../event-loop'
import { Loader } from '../modules/loader'
import { readText, type Sources } from '../modules/sources'
import { enterEnvironment } from './environment'
import { checkAssertionCount, createExpect, FRESH_STATE } from './expect'
import { createModuleMocks } from './module-mocks'
import type { Options } from './options'
import { snapshotEnvironment, snapshots } from './snapshots'
import { createVi } from './vi'

/** Filled in as the file runs, so that there is something to report if it never finishes. */
export interface FileOutcome {
  file: string
  task?: tasks.File
  /** What went wrong outside any test. */
  errors: unknown[]
  snapshotsWritten: number
}

const DECLARERS = Object.fromEntries(
  Object.entries(tasks).filter(([name]) =>
    /^(describe|suite|it|test|(before|after|around)(All|Each)|onTest\w+)$/.test(name),
  ),
)

/** Checks of types do nothing at run time. */
const anyChain: unknown = new Proxy(() => {}, {
  get: (_, name) => (name === 'then' ? undefined : anyChain),
  apply: () => anyChain,
})

setSafeTimers()

/** Runs one test file on Vitest's own runner. */
export async function runTestFile(outcome: FileOutcome, shared: Options, sources: Sources): Promise<void> {
  const { file } = outcome
  const options = { ...shared }
  const environment =
    /@(?:vitest|jest)-environment\s+([\w-]+)/.exec(readText(file))?.[1] ?? options.environment
  Object.assign(process.env, {
    NODE_ENV: 'test',
    ...process.env,
    TEST: 'true',
    VITEST: 'true',
    MODE: 'test',
    BASE_URL: '/',
    DEV: '1',
    SSR: '1',
    ...options.env,
  })
  process.exit = (code) => {
    throw new Error(`process.exit unexpectedly called with "${code}"`)
  }
  process.on('uncaughtException', (error) => outcome.errors.push(error))

  const config = runnerConfig(options)
  const mocks = createModuleMocks(() => loader, options.root, file)
  const vi = createVi(config, mocks.api, () => loader.reset())
  const expect = createExpect()
  const api = {
    ...DECLARERS,
    vi,
    vitest: vi,
    expect,
    chai,
    assert: chai.assert,
    should: chai.should,
    expectTypeOf: anyChain,
    assertType() {},
  }
  const loader: Loader = new Loader(sources, {
    provided: { vitest: api },
    intercept: mocks.intercept,
    alias: (specifier) => applyAliases(specifier, options),
    meta: { env: viteEnv() },
  })
  Object.assign(globalThis, { [GLOBAL_EXPECT]: expect }, options.globals && api, definedGlobals(options))

  const ownExpects = new Map<tasks.Test, ExpectStatic>()
  const cleanUps: (() => unknown)[] = []
  const runner: tasks.VitestRunner = {
    config,
    importFile: (it) => loader.import(it, '/'),
    onCollectStart: (task) => void (outcome.task = task),
    // The runner's timeouts do not keep a process alive, and a test that hangs must reach its own.
    onBeforeRunFiles: () => hold(outcome),
    onCleanupWorkerContext: (cleanUp) => void cleanUps.push(cleanUp),
    onBeforeTryTask(task) {
      if (config.restoreMocks) vi.restoreAllMocks()
      if (config.mockReset) vi.resetAllMocks()
      if (config.clearMocks) vi.clearAllMocks()
      if (config.unstubEnvs) vi.unstubAllEnvs()
      if (config.unstubGlobals) vi.unstubAllGlobals()
      snapshots.clearTest(file, task.id)
      ownExpects.delete(task)
      expect.setState({ ...FRESH_STATE, currentTestName: getTestName(task), testPath: file })
    },
    onAfterTryTask: (task) =>
      checkAssertionCount(ownExpects.get(task) ?? expect, options.expect?.requireAssertions),
    extendTaskContext(context) {
      const task = context.task as tasks.Test
      const get = () => ownExpects.get(task) ?? ownExpects.set(task, createExpect(task)).get(task)
      return Object.defineProperty(context, 'expect', { get })
    },
  }

  try {
    await enterEnvironment(environment, loader, options.root)
    const updateSnapshot = options.update ? 'all' : process.env.CI ? 'none' : 'new'
    await snapshots.setup(file, {
      updateSnapshot,
      snapshotEnvironment,
      snapshotFormat: options.snapshotFormat,
    })
    const [task] = await tasks.startTests([file], runner)
    for (const cleanUp of cleanUps) await cleanUp()
    // A test that did not pass has not reached all its snapshots, which an update must not take for obsolete.
    for (const it of getTests(task!))
      if (it.result?.state !== 'pass') snapshots.skipTest(file, getTestName(it))
    if (getTests(task!).length === 0) return
    const { added, updated } = await snapshots.finish(file)
    outcome.snapshotsWritten = added + updated
  } finally {
    vi.useRealTimers()
    vi.restoreAllMocks()
    // The browser reports the last test's unhandled rejections in a later task.
    await timerPromises.setImmediate()
    await timerPromises.setImmediate()
  }
}

function runnerConfig(options: Options): Options & tasks.VitestRunnerConfig {
  return {
    ...options,
    name: undefined,
    setupFiles: [options.setupFiles]
      .flat()
      .map((it) => (/^[./]|\.[cm]?[jt]sx?$/.test(it) ? path.resolve(options.root, it) : it)),
    testNamePattern: options.testNamePattern ? new RegExp(options.testNamePattern) : undefined,
    sequence: { seed: Date.now(), hooks: 'stack', setupFiles: 'list' },
    chaiConfig: undefined,
    includeTaskLocation: false,
    tags: [],
    tagsFilter: undefined,
    strictTags: false,
  }
}

function applyAliases(specifier: string, { aliases, root }: Options): string {
  const alias = aliases.find(({ find }) =>
    typeof find === 'string' ? specifier === find || specifier.startsWith(`${find}/`) : find.test(specifier),
  )
  if (!alias) return specifier
  const replaced = specifier.replace(alias.find, alias.replacement)
  // In Vite, a leading slash may stand for the root.
  return replaced.startsWith('/') && !replaced.startsWith(root) ? root + replaced : replaced
}

function definedGlobals({ define }: Options): object {
  return Object.fromEntries(
    Object.entries(define).map(([name, value]) => [
      name,
      typeof value === 'string' ? JSON.parse(value) : value,
    ]),
  )
}

/** `import.meta.env` is `process.env`, but for three booleans. */
function viteEnv(): object {
  return new Proxy(process.env, {
    get: (env, name: string) => (/^(DEV|PROD|SSR)$/.test(String(name)) ? Boolean(env[name]) : env[name]),
  })
}
