import path from 'node:path'
import querystring from 'node:querystring'
import stringDecoder from 'node:string_decoder'
import url from 'node:url'
import { parseArgs } from '@pkgjs/parseargs'
import picomatch from 'picomatch/posix'
import * as os from 'unenv/node/os'
import punycode from 'unenv/node/punycode'
import { refusing } from '../errors'
import { standaloneTestModule } from '../node-test/run'
import { fs } from '../volume'
import { assert } from './assert'
import { asyncHooksModule } from './async-hooks'
import { bufferModule } from './buffer'
import { crypto } from './crypto'
import { isDeepEqual } from './deep-equal'
import { diagnosticsChannel } from './diagnostics-channel'
import { events } from './events'
import { process } from './process'
import { readline } from './readline'
import { streamModules } from './streams'
import { timerPromises, timers } from './timers'
import { unavailableModules } from './unavailable'
import { util } from './util'
import { vm } from './vm'
import { zlib } from './zlib'

/** These can be imported only with `node:` before them. */
export const NEEDS_PREFIX = /^(test|sqlite)$/

Object.assign(util, {
  parseArgs,
  isDeepStrictEqual: (a: unknown, b: unknown, skipsPrototype?: boolean) =>
    isDeepEqual(a, b, skipsPrototype ? 'any prototype' : 'strict'),
  isPartialDeepStrictEqual: (a: unknown, b: unknown) => isDeepEqual(a, b, 'partial'),
})
Object.assign(path, {
  toNamespacedPath: (file: string) => file,
  matchesGlob: (file: string, pattern: string) => picomatch(pattern)(file),
  win32: {
    ...refusing(
      'path.win32',
      'work on Windows paths',
      'basename dirname isAbsolute join normalize parse relative resolve',
    ),
    sep: '\\',
  },
})

const MODULES: Record<string, unknown> = {
  ...unavailableModules,
  ...streamModules,
  assert,
  'assert/strict': assert.strict,
  async_hooks: asyncHooksModule,
  buffer: bufferModule,
  constants: { ...fs.constants, ...os.constants.errno, ...os.constants.signals },
  crypto,
  diagnostics_channel: diagnosticsChannel,
  events,
  fs,
  'fs/promises': fs.promises,
  os: { ...os, arch: () => process.arch, homedir: () => process.env.HOME ?? '/', hostname: () => 'latch' },
  path,
  'path/posix': path,
  perf_hooks: { performance, PerformanceObserver, PerformanceEntry },
  process,
  punycode,
  querystring,
  readline: { ...readline, promises: readline },
  'readline/promises': readline,
  string_decoder: stringDecoder,
  timers: { ...timers, promises: timerPromises },
  'timers/promises': timerPromises,
  url: { ...url, URLPattern: globalThis.URLPattern },
  util,
  'util/types': util.types,
  vm,
  zlib,
}

/** One process's built-in modules, by their names with `node:`. */
export function builtins(requireFrom: (file: string) => unknown): Record<string, unknown> {
  const names = [...Object.keys(MODULES), 'console', 'module'].filter((name) => !NEEDS_PREFIX.test(name))
  const isBuiltin = (name: string): boolean => names.includes(name) || Object.hasOwn(all, name)
  const module = {
    ...refusing('module', 'change how modules load', 'register registerHooks _load _resolveFilename'),
    ...refusing('module', 'use this function', 'findPackageJSON stripTypeScriptTypes'),
    builtinModules: names,
    isBuiltin,
    createRequire: (from: string | URL) =>
      requireFrom(String(from).startsWith('file:') ? url.fileURLToPath(from) : String(from)),
    syncBuiltinESMExports() {},
    enableCompileCache: () => ({}),
  }
  const own = { console, module: Object.assign(module, { Module: module }), test: standaloneTestModule() }
  const all = Object.fromEntries(
    Object.entries({ ...MODULES, ...own }).map(([name, it]) => [`node:${name}`, it]),
  )
  Object.assign(process, { getBuiltinModule: (name: string) => all[name] ?? all[`node:${name}`] })
  return all
}
