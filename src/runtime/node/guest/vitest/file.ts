import * as vitest from 'vitest'
import { process } from '../builtins/process'
import { timerPromises } from '../builtins/timers'
import { Loader } from '../modules/loader'
import { readText, type Sources } from '../modules/sources'
import { enterEnvironment } from './environment'
import { createModuleMocks } from './module-mocks'
import type { Options } from './options'
import { runWithVitest, type FileOutcome } from './runner'

const GLOBAL_NAME =
  /^(describe|suite|it|test|(before|after|around)(All|Each)|onTest\w+|vi|vitest|chai|(expect|assert)(Type\w*)?)$/

const GLOBALS = Object.fromEntries(Object.entries(vitest).filter(([name]) => GLOBAL_NAME.test(name)))

/** Gives a test file its environment, globals and modules, and runs it. */
export async function runTestFile(outcome: FileOutcome, options: Options, sources: Sources): Promise<void> {
  const { file } = outcome
  const { vi } = vitest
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

  const mocks = createModuleMocks(() => loader, options.root, file)
  const loader: Loader = new Loader(sources, {
    provided: { vitest },
    intercept: mocks.intercept,
    alias: (specifier) => applyAliases(specifier, options),
    meta: { env: viteEnv() },
  })
  // Vitest's own module mocks need Vite.
  Object.assign(vi, mocks.api, { resetModules: () => (loader.reset(), vi) })
  Object.assign(globalThis, options.globals && GLOBALS, definedGlobals(options))

  await enterEnvironment(environment, loader, options.root)
  try {
    await runWithVitest(outcome, options, loader)
  } finally {
    // One `vi` serves every file.
    vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals()
    // The browser reports the last test's unhandled rejections in a later task.
    await timerPromises.setImmediate()
    await timerPromises.setImmediate()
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
