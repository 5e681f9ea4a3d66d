import { inspect } from 'node-inspect-extracted'

/** Lines count from 1 and columns from 0, as in source maps. */
export interface Position {
  line: number
  column: number
}

export interface Place extends Position {
  file: string
}

interface Script {
  source: string
  locate(position: Position): Position
}

const scripts = new Map<string, Script>()

/** Runs code under a file's name. `locate` takes a position in `code` to one in `source`. */
export function evaluateScript(file: string, code: string, script: Script): unknown {
  scripts.set(file, script)
  // oxlint-disable-next-line no-eval -- Running the project's code is what this worker is for.
  return (0, eval)(`${code}\n//# sourceURL=${encodeURI(file)}`)
}

/** Makes each stack point at the project's source, and leaves the engine's own frames out. */
export function installStackTraces(): void {
  Error.stackTraceLimit = 25
  Error.prepareStackTrace = (error, sites) => {
    const heading = Error.prototype.toString.call(error)
    return [heading, ...sites.flatMap(frameOf)].join('\n    at ')
  }
}

function frameOf(site: NodeJS.CallSite): string[] {
  const url = site.getScriptNameOrSourceURL()
  const file = url?.startsWith('blob:') ? '' : decodeURI(url ?? '')
  const script = scripts.get(file)
  if (!script) return []
  const { line, column } = script.locate({ line: site.getLineNumber()!, column: site.getColumnNumber()! - 1 })
  const place = `${file}:${line}:${column + 1}`
  const name = site.getFunctionName()?.replace(/^eval$/, '')
  const prefix = (site.isAsync() ? 'async ' : '') + (site.isConstructor() ? 'new ' : '')
  return [name ? `${prefix}${name} (${place})` : prefix + place]
}

export function syntaxError(message: string, source: string, { file, line, column }: Place): SyntaxError {
  scripts.set(file, { source, locate: (position) => position })
  const stack = `SyntaxError: ${message}\n    at ${file}:${line}:${column + 1}`
  return Object.assign(new SyntaxError(message), { stack })
}

export function placesIn(stack: unknown): Place[] {
  return Array.from(
    String(stack).matchAll(/^ +at (?:async )?(?:[^/[\n]* \()?([/[].*):(\d+):(\d+)\)?$/gm),
    (match) => ({
      file: match[1]!,
      line: Number(match[2]),
      column: Number(match[3]) - 1,
    }),
  )
}

/** A place's line of source, with a caret under it. Empty for minified code. */
export function excerpt({ file, line, column }: Place): string {
  const text = scripts.get(file)?.source.split(/\r?\n/)[line - 1]
  if (text === undefined || text.length > 300) return ''
  return `${text}\n${text.slice(0, column).replace(/[^\t]/g, ' ')}^\n`
}

/** As Node prints an error that nothing caught. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `Uncaught ${inspect(error)}`
  const [place] = placesIn(error.stack)
  const where = place ? `${place.file}:${place.line}\n${excerpt(place)}\n` : ''
  return where + inspect(error)
}
