import path from 'node:path'
import { parseArgs } from '@pkgjs/parseargs'
import { process } from '../builtins/process'
import { unsupported } from '../errors'
import { Loader } from '../modules/loader'
import { namespaceOf } from '../modules/namespace'
import type { Sources } from '../modules/sources'
import { fs } from '../volume'

type Aliases = Record<string, string> | { find: string | RegExp; replacement: string }[]

const DEFAULTS = {
  include: ['**/*.{test,spec}.?(c|m)[jt]s?(x)'],
  exclude: ['**/node_modules/**', '**/.git/**'],
  setupFiles: [] as string | string[],
  environment: 'node',
  env: {} as Record<string, string>,
  globals: false,
  testTimeout: 5000,
  hookTimeout: 10_000,
  retry: 0,
  maxConcurrency: 5,
  passWithNoTests: false,
  allowOnly: true,
  clearMocks: true,
  mockReset: false,
  restoreMocks: false,
  unstubEnvs: false,
  unstubGlobals: false,
  update: false as boolean | 'all' | 'new' | 'none',
  expect: {},
  provide: {},
  tags: [],
  strictTags: true,
  taskTitleValueFormatTruncate: 40,
}

/** The options of Vitest that take effect here. */
export type Options = typeof DEFAULTS & {
  root: string
  dir?: string
  testNamePattern?: string | RegExp
  reporters?: unknown
  fakeTimers?: object
  snapshotFormat?: object
  sequence?: { concurrent?: boolean }
  define: Record<string, unknown>
  aliases: Exclude<Aliases, Record<string, string>>
  /** Parts of the paths of the files to run. */
  filters: string[]
}

interface ViteConfig {
  root?: string
  plugins?: unknown[]
  define?: Record<string, unknown>
  resolve?: { alias?: Aliases }
  test?: Partial<Options> & {
    alias?: Aliases
    projects?: unknown
    globalSetup?: unknown
    includeSource?: unknown
    browser?: { enabled?: boolean }
  }
}

const CONFIG_FILES = ['vitest', 'vite'].flatMap((name) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((it) => `${name}.config.${it}`),
)

/** What these do for tests is built in. */
const BUILT_IN_PLUGINS =
  /^(@vitejs\/plugin-react(-swc)?|vite-tsconfig-paths|vite-plugin-dts|@tailwindcss\/vite)$/
const PLUGIN = /vite-plugin|^@vitejs\/|\/vite$/

const text = { type: 'string' } as const
const flag = { type: 'boolean' } as const

const FLAGS = {
  config: { ...text, short: 'c' },
  root: { ...text, short: 'r' },
  testNamePattern: { ...text, short: 't' },
  update: { ...flag, short: 'u' },
  exclude: { ...text, multiple: true },
  tagsFilter: { ...text, multiple: true },
  dir: text,
  environment: text,
  reporter: text,
  testTimeout: text,
  hookTimeout: text,
  retry: text,
  repeats: text,
  bail: text,
  globals: flag,
  passWithNoTests: flag,
  coverage: flag,
} as const

/** Reads the command line, then the config file. */
export async function loadOptions(args: string[], sources: Sources): Promise<Options> {
  const camelCased = args.map((it) =>
    it.replace(/^--[\w-]+/, (name) => name.replace(/\b-(\w)/g, (_, letter: string) => letter.toUpperCase())),
  )
  const { values, positionals } = parseArgs({
    args: camelCased,
    options: FLAGS,
    strict: false,
    allowPositionals: true,
  })
  const {
    config: configFile,
    reporter,
    exclude = [],
    coverage,
    ...given
  } = values as Record<string, string> & { exclude?: string[] }
  const [command = ''] = positionals
  if (/^(bench|typecheck|related|list|init)$/.test(command)) throw unsupported(`run vitest ${command}`)
  if (coverage) throw unsupported('measure coverage')

  const folder = path.resolve(given.root ?? '.')
  const file = configFile
    ? path.resolve(configFile)
    : CONFIG_FILES.map((it) => path.join(folder, it)).find((it) => fs.existsSync(it))
  const config = file ? await importConfig(file, sources) : {}
  const { test = {} } = config
  if (config.plugins?.flat(Infinity).some(Boolean)) throw unsupported(`run the Vite plugins in ${file}`)
  if (test.projects || test.globalSetup || test.includeSource || test.browser?.enabled) {
    throw unsupported("run Vitest's projects, global setup, in-source tests or browser mode")
  }
  const numbers = ['testTimeout', 'hookTimeout', 'retry', 'repeats'].filter((name) => name in given)
  return {
    ...DEFAULTS,
    allowOnly: !process.env.CI,
    ...test,
    ...given,
    ...Object.fromEntries(numbers.map((name) => [name, Number(given[name])])),
    root: path.resolve(folder, test.root ?? config.root ?? '.'),
    exclude: [...(test.exclude ?? DEFAULTS.exclude), ...exclude],
    reporters: reporter ?? test.reporters,
    define: config.define ?? {},
    aliases: [test.alias, config.resolve?.alias].flatMap(aliasList),
    filters: positionals.slice(/^(run|watch|dev)$/.test(command) ? 1 : 0),
  }
}

function aliasList(aliases: Aliases = []): Options['aliases'] {
  return Array.isArray(aliases)
    ? aliases
    : Object.entries(aliases).map(([find, replacement]) => ({ find, replacement }))
}

async function importConfig(file: string, sources: Sources): Promise<ViteConfig> {
  const same = (config: unknown) => config
  const { include, exclude } = DEFAULTS
  const api = {
    defineConfig: same,
    mergeConfig,
    configDefaults: DEFAULTS,
    defaultInclude: include,
    defaultExclude: exclude,
    coverageConfigDefaults: { exclude: [] },
  }
  const loader = new Loader(sources, {
    provided: { vite: api, 'vitest/config': api },
    intercept(specifier) {
      if (BUILT_IN_PLUGINS.test(specifier)) return { namespace: namespaceOf(() => [], false) }
      if (PLUGIN.test(specifier)) throw unsupported(`run Vite plugins (${specifier})`)
      return undefined
    },
  })
  const { default: config } = await loader.import(file, '/')
  return (await (typeof config === 'function' ? config({ mode: 'test', command: 'serve' }) : config)) ?? {}
}

function mergeConfig(base: unknown, override: unknown): unknown {
  if (Array.isArray(base) && override !== undefined) return base.concat(override)
  if (!isPlain(base) || !isPlain(override)) return override ?? base
  return Object.fromEntries(
    Object.keys({ ...base, ...override }).map((key) => [key, mergeConfig(base[key], override[key])]),
  )
}

const isPlain = (value: unknown): value is Record<string, unknown> =>
  value instanceof Object && value.constructor === Object
