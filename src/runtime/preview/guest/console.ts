import type { ConsoleEntry } from '../../../protocol/preview'
import type { Remote } from '../../../protocol/rpc'
import { appendEntry, MAX_ENTRY_LENGTH, type HostApi } from '../page-link'

export type Log = (level: ConsoleEntry['level'], text: string) => void

const LEVELS = {
  log: 'log',
  info: 'log',
  debug: 'log',
  table: 'log',
  dir: 'log',
  warn: 'warn',
  error: 'error',
} as const
const SEND_EVERY_MS = 50
const MAX_ITEMS = 30

/** Sends the console and uncaught errors to the host, in batches. `names` are for the URLs in stack traces. */
export function captureConsole(
  host: Remote<HostApi>,
  names: Map<string, string>,
): { log: Log; flush(): void } {
  const later = setTimeout.bind(window)
  let unsent: ConsoleEntry[] = []
  const flush = () => {
    if (unsent.length > 0) void host.log(unsent)
    unsent = []
  }
  const log: Log = (level, text) => {
    if (unsent.length === 0) later(flush, SEND_EVERY_MS)
    const named = text
      .slice(0, MAX_ENTRY_LENGTH)
      .replace(/blob:null\/[\w-]+/g, (url) => names.get(url) ?? url)
    // Frames in packages, and in this script, bury the project's own.
    const own = named.replace(/\n +at .*(node_modules:\d|sandbox\.html).*/g, '')
    appendEntry(unsent, { level, text: own, count: 1 })
  }

  for (const [method, level] of Object.entries(LEVELS)) {
    Object.assign(console, {
      [method](...values: unknown[]) {
        const text = format(values)
        if (!text.startsWith('Download the React DevTools')) log(level, text)
      },
    })
  }
  console.assert = (holds, ...values) => holds || log('error', `Assertion failed: ${format(values)}`)
  addEventListener('error', ({ error, message, filename, lineno, colno }) => {
    const hasTrace = error instanceof Error && error.stack?.includes('\n')
    log('uncaught', hasTrace ? describe(error) : `${message}\n    at ${filename}:${lineno}:${colno}`)
  })
  addEventListener('unhandledrejection', ({ reason }) =>
    log('uncaught', `Unhandled rejection: ${format([reason])}`),
  )
  return { log, flush }
}

function format([first, ...rest]: unknown[]): string {
  const plain = (value: unknown) => (typeof value === 'string' ? value : describe(value))
  const start =
    typeof first === 'string'
      ? first.replace(/%[sdifoOc]/g, (mark) => {
          if (rest.length === 0) return mark
          const value = rest.shift()
          return mark === '%c' ? '' : plain(value)
        })
      : describe(first)
  return [start, ...rest.map(plain)].join(' ')
}

/** Firefox's stack leaves out the message, and writes each frame as `name@place`. */
function traceOf({ name, message, stack = '' }: Error): string {
  if (!/^[^:\n]*@.*:\d+\n/.test(stack)) return stack
  return `${name}: ${message}\n${stack.trimEnd().replace(/^(.*?)@(.*)$/gm, '    at $1 ($2)')}`
}

function describe(value: unknown, depth = 0): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, MAX_ENTRY_LENGTH))
  if (typeof value === 'function') return `[Function ${value.name}]`
  if (typeof value !== 'object' || value === null) return String(value)
  if (value instanceof Error) return (depth === 0 && traceOf(value)) || `${value.name}: ${value.message}`
  if (value instanceof Element) return `<${value.localName}${value.id && `#${value.id}`}>`
  if (value instanceof Date || value instanceof RegExp || value instanceof URL) return String(value)

  const kind = (value.constructor as Function | undefined)?.name ?? 'Object'
  if (depth > 2) return `[${kind}]`
  const isList =
    Array.isArray(value) || value instanceof Set || value instanceof Map || value instanceof Uint8Array
  const items = isList
    ? Iterator.from<unknown>(value).map((item) => describe(item, depth + 1))
    : Iterator.from(Object.entries(value)).map(([key, item]) => `${key}: ${describe(item, depth + 1)}`)
  const shown = items
    .take(MAX_ITEMS + 1)
    .map((item, index) => (index === MAX_ITEMS ? '…' : item))
    .toArray()
    .join(', ')
  return (kind === 'Array' || kind === 'Object' ? '' : `${kind} `) + (isList ? `[${shown}]` : `{ ${shown} }`)
}
