import { originalPositionFor, TraceMap, type SourceMapInput } from '@jridgewell/trace-mapping'
import { parse } from 'acorn'
import { parse as findImports } from 'es-module-lexer/minimal/js'
import { evaluateScript, syntaxError, type Position } from '../stack'
import type { Namespace } from './namespace'
import { rewriteModule, type Request } from './rewrite'

export interface Source {
  file: string
  /** As the user wrote it. */
  text: string
  /** As JavaScript. */
  code: string
  map?: string
}

export type DynamicImport = (specifier: unknown) => Promise<Namespace>

export type ModuleBody = Generator<Request, void, Namespace> | AsyncGenerator<Request, void, Namespace>

/** `specifiers` are what it is seen to ask for, which is worth compiling ahead. */
export type Compiled = { specifiers: string[] } & (
  | { format: 'commonjs'; run(this: unknown, ...scope: unknown[]): unknown }
  | { format: 'module'; isAsync: boolean; start(...scope: unknown[]): () => ModuleBody }
)

const COMMONJS_SCOPE = '$mport, exports, require, module, __filename, __dirname'
const MODULE_SCOPE = '$mport, $export, $meta'
/** tsx and Vitest give these to ES modules too. */
const LENIENT_SCOPE = `${MODULE_SCOPE}, require, __filename, __dirname`

/** Unless it is known to be an ES module, it is CommonJS if it parses as that, as in Node. */
export function compile(source: Source, isModule: boolean, isLenient: boolean): Compiled {
  const code = source.code.replace(/^#!/, '//')
  if (isModule) return compileModule({ ...source, code }, isLenient)
  try {
    return compileCommonJs({ ...source, code })
  } catch {
    // Failing as a module too is what finds the error's position.
    const asScript = parseFailure(code)
    try {
      return compileModule({ ...source, code }, isLenient)
    } catch (error) {
      const isMeantAsModule = !asScript || /^\s*(import|export)\b|\bawait\b/m.test(code)
      throw isMeantAsModule ? error : located(asScript, source)
    }
  }
}

function compileCommonJs(source: Source): Compiled {
  const { file, text, code } = source
  const wrapped = `(function (${COMMONJS_SCOPE}) {\n${withOurImport(code)}\n})`
  const inSource = locator(() => source.map)
  const run = evaluateScript(file, wrapped, { source: text, locate: (at) => inSource(unwrapped(at)) })
  return { format: 'commonjs', run: run as () => unknown, specifiers: requiredBy(source) }
}

function compileModule(source: Source, isLenient: boolean): Compiled {
  const { file, text, code } = source
  let rewritten
  try {
    rewritten = rewriteModule(code)
  } catch (error) {
    throw located(error, source)
  }
  const { body, isAsync, specifiers } = rewritten
  const generator = `${isAsync ? 'async ' : ''}function* () {'use strict';\n${body.toString()}\n}`
  const inCode = locator(() => body.generateDecodedMap({ hires: 'boundary', source: file }) as SourceMapInput)
  const inSource = locator(() => source.map)
  const start = evaluateScript(file, `(${isLenient ? LENIENT_SCOPE : MODULE_SCOPE}) => ${generator}`, {
    source: text,
    locate: (at) => inSource(inCode(unwrapped(at))),
  })
  return {
    format: 'module',
    isAsync,
    start: start as () => () => ModuleBody,
    specifiers: [...specifiers, ...requiredBy(source)],
  }
}

/** The name is as long as the keyword, so nothing moves. */
export function withOurImport(code: string): string {
  if (!/\bimport\s*\(/.test(code)) return code
  const calls = findImports(code)[0].filter(({ d }) => d >= 0)
  const starts = [...calls.map(({ ss }) => ss), code.length]
  return starts.map((end, index) => code.slice(index === 0 ? 0 : starts[index - 1]! + 1, end)).join('$')
}

/** Only the project's own files can need the compiler, which `require` cannot wait for. */
function requiredBy({ file, code }: Source): string[] {
  if (file.includes('/node_modules/')) return []
  return Array.from(code.matchAll(/\brequire\(\s*(['"])(.+?)\1\s*\)/g), (match) => match[2]!)
}

const unwrapped = ({ line, column }: Position): Position => ({ line: Math.max(1, line - 1), column })

/** Reads a source map only when a stack needs it. */
function locator(load: () => SourceMapInput | undefined): (position: Position) => Position {
  let map: TraceMap | undefined
  return (position) => {
    const input = map ?? load()
    if (!input) return position
    const found = originalPositionFor((map ??= new TraceMap(input)), position)
    return found.line === null ? position : found
  }
}

function parseFailure(code: string): unknown {
  try {
    parse(code, { ecmaVersion: 'latest', allowReturnOutsideFunction: true })
    return undefined
  } catch (error) {
    return error
  }
}

function located(error: unknown, { file, text, map }: Source): unknown {
  const { loc, message } = error as Error & { loc?: Position }
  if (!loc) return error
  return syntaxError(message.replace(/ \(\d+:\d+\)$/, ''), text, { ...locator(() => map)(loc), file })
}
