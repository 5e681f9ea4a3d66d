import path from 'node:path'
import type { Invocation } from '../../../protocol/engine'
import { NODE_VERSION, process } from './builtins/process'
import { unsupported } from './errors'
import { runProcess } from './lifecycle'
import { withOurImport } from './modules/compile'
import { Loader } from './modules/loader'
import { Sources } from './modules/sources'
import { runNodeTests } from './node-test/run'
import { evaluateScript } from './stack'
import { fs } from './volume'

interface Options {
  flags: Map<string, string[]>
  /** The script and its arguments. */
  rest: string[]
}

const ALIASES: Record<string, string> = {
  '-e': '--eval',
  '-p': '--print',
  '-pe': '--print',
  '-r': '--require',
  '-v': '--version',
  '-c': '--check',
}
const WITH_VALUE =
  /^--(eval|print|require|import|input-type|env-file(-if-exists)?|loader|tsconfig|test-(name-pattern|skip-pattern|reporter|concurrency|timeout))$/
const SWITCH = /^--(version|check|test|test-only|test-force-exit)$/
/** These tune what this engine has no equivalent of, or ask for what it always does. */
const IGNORED =
  /^--((no-)?experimental-(?!test-coverage)|no-|trace-|max-|strip-types|disable-warning|enable-source-maps|expose-gc|harmony)/
/** TypeScript needs no loader here. */
const TYPESCRIPT_LOADER = /^(tsx|ts-node)(\/|$)/

/** Runs `node` or `tsx`. */
export function runNode(invocation: Invocation, onExit: (code: number) => void): void {
  const { flags, rest } = parseOptions(invocation.argv.slice(1))
  if (flags.has('--version')) {
    console.log(`v${NODE_VERSION}`)
    return onExit(0)
  }
  const sources = new Sources()
  const preload = async (loader: Loader) => {
    const optional = flags.get('--env-file-if-exists')?.filter((file) => fs.existsSync(file)) ?? []
    for (const file of [...(flags.get('--env-file') ?? []), ...optional]) process.loadEnvFile(file)
    for (const specifier of ['--require', '--import', '--loader'].flatMap((flag) => flags.get(flag) ?? [])) {
      if (!TYPESCRIPT_LOADER.test(specifier)) await loader.import(specifier, `${invocation.cwd}/`)
    }
  }
  if (flags.has('--test')) {
    const runFile = async (file: string, testModule: object) => {
      const loader = new Loader(sources, { provided: { 'node:test': testModule } })
      await preload(loader)
      await loader.runMain(file)
    }
    return runNodeTests({ invocation, flags, patterns: rest, runFile }, onExit)
  }

  const loader = new Loader(sources)
  const script = (flags.get('--print') ?? flags.get('--eval'))?.at(-1)
  runProcess(async () => {
    const isFile = script === undefined && rest.length > 0 && rest[0] !== '-'
    const [name = '', ...args] = rest
    process.argv = [process.execPath, ...(isFile ? [path.resolve(name), ...args] : rest)]
    const isModule = flags.get('--input-type')?.at(-1) === 'module'
    const extension = isModule ? '.mjs' : invocation.argv[0] === 'tsx' ? '.ts' : ''
    const file = isFile
      ? sources.resolve(path.resolve(name), '/', 'require')
      : path.resolve((script === undefined ? '[stdin]' : '[eval]') + extension)
    if (!isFile) {
      sources.define(file, script ?? invocation.stdin)
      exposeBuiltins(loader, file)
    }
    await preload(loader)
    if (flags.has('--print')) return printResult(loader, file, script!)
    if (flags.has('--check')) return loader.prepare(file).then(() => sources.get(file))
    return loader.runMain(file)
  }, onExit)
}

function parseOptions(args: string[]): Options {
  const flags = new Map<string, string[]>()
  const rest = [...args]
  const patterns: string[] = []
  while (rest.length > 0 && (/^-./.test(rest[0]!) || flags.has('--test'))) {
    const argument = rest.shift()!
    if (argument === '--') break
    if (!argument.startsWith('-')) {
      patterns.push(argument)
      continue
    }
    const [, written = '', inline] = /^([^=]*)(?:=(.*))?$/s.exec(argument)!
    const flag = ALIASES[written] ?? written
    if (IGNORED.test(flag)) continue
    if (!WITH_VALUE.test(flag) && !SWITCH.test(flag)) throw unsupported(`run node with ${written}`)
    const value = SWITCH.test(flag) ? '' : (inline ?? rest.shift())
    if (value === undefined) throw new Error(`${written} requires an argument`)
    flags.set(flag, [...(flags.get(flag) ?? []), value])
  }
  return { flags, rest: [...patterns, ...rest] }
}

/** Code on the command line can use `fs`, `path` and the like without importing them. */
function exposeBuiltins(loader: Loader, file: string): void {
  const require = loader.requireFrom(file)
  for (const name of (require('module') as typeof import('node:module')).builtinModules) {
    if (!(name in globalThis) && name !== 'module') Reflect.set(globalThis, name, require(name))
  }
}

function printResult(loader: Loader, file: string, code: string): void {
  Object.assign(globalThis, {
    require: loader.requireFrom(file),
    $mport: (specifier: string) => loader.import(specifier, file),
  })
  console.log(evaluateScript(file, withOurImport(code), { source: code, locate: (position) => position }))
}
