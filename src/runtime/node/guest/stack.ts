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

interface Frame {
  url: string
  position: Position
  name: string | undefined
  prefix: string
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
  Error.prepareStackTrace = (error, sites) => stackOf(error, sites.map(frameAt))

  // Firefox never calls that. Its stacks come from a getter, in another form and without the message.
  const native = Object.getOwnPropertyDescriptor(Error.prototype, 'stack')
  if (!native) return
  Object.defineProperty(Error.prototype, 'stack', {
    ...native,
    get(this: Error) {
      return stackOf(this, framesInFirefox(native.get!.call(this) as string))
    },
  })
  const capture = Error.captureStackTrace.bind(Error)
  Error.captureStackTrace = (target: { stack?: string }, above) => {
    capture(target, above)
    target.stack = stackOf(target, framesInFirefox(target.stack!))
  }
}

function frameAt(site: NodeJS.CallSite): Frame {
  return {
    url: site.getScriptNameOrSourceURL() ?? '',
    position: { line: site.getLineNumber()!, column: site.getColumnNumber()! - 1 },
    name: site.getFunctionName()?.replace(/^eval$/, ''),
    prefix: (site.isAsync() ? 'async ' : '') + (site.isConstructor() ? 'new ' : ''),
  }
}

const framesInFirefox = (stack: string): Frame[] =>
  Array.from(stack.matchAll(/^(async\*)?([\w$]*).*?@(.*):(\d+):(\d+)$/gm), (match) => ({
    url: match[3]!,
    position: { line: Number(match[4]), column: Number(match[5]) - 1 },
    name: match[2],
    prefix: match[1] ? 'async ' : '',
  }))

function stackOf(error: object, frames: Frame[]): string {
  const lines = frames.flatMap(({ url, position, name, prefix }) => {
    const file = url.startsWith('blob:') ? '' : decodeURI(url)
    const script = scripts.get(file)
    if (!script) return []
    const { line, column } = script.locate(position)
    const place = `${file}:${line}:${column + 1}`
    return name ? `${prefix}${name} (${place})` : prefix + place
  })
  return [Error.prototype.toString.call(error), ...lines].join('\n    at ')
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
