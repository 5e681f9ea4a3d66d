import { format, inspect } from 'node-inspect-extracted'

type Output = Pick<NodeJS.WritableStream, 'write'>

/** Node's `console`. It writes through `stdout.write`, so a test can spy on that. */
export function createConsole(stdout: Output, stderr: Output = stdout): Console {
  const counts = new Map<string, number>()
  const starts = new Map<string, number>()
  let indent = ''
  const writerTo =
    (output: Output) =>
    (...values: unknown[]) => {
      const text = format(...values)
      output.write(`${indent ? indent + text.replaceAll('\n', `\n${indent}`) : text}\n`)
    }
  const [log, error] = [writerTo(stdout), writerTo(stderr)]
  const group = (...label: unknown[]) => {
    if (label.length > 0) log(...label)
    indent += '  '
  }
  const timeLog = (label = 'default', ...values: unknown[]) =>
    log('%s: %sms', label, (performance.now() - starts.get(label)!).toFixed(3), ...values)

  return {
    log,
    info: log,
    debug: log,
    error,
    warn: error,
    dir: (value: unknown, options?: object) =>
      log('%s', inspect(value, { customInspect: false, ...options })),
    table: (data: unknown, columns?: string[]) => log(isObject(data) ? table(data, columns) : data),
    trace: (...values: unknown[]) =>
      error(`Trace${new Error(format(...values)).stack!.slice('Error'.length)}`),
    assert(condition: unknown, ...values: unknown[]) {
      if (!condition) error(values.length > 0 ? `Assertion failed: ${format(...values)}` : 'Assertion failed')
    },
    count(label = 'default') {
      counts.set(label, (counts.get(label) ?? 0) + 1)
      log('%s: %d', label, counts.get(label))
    },
    countReset: (label = 'default') => void counts.delete(label),
    group,
    groupCollapsed: group,
    groupEnd: () => void (indent = indent.slice(2)),
    time: (label = 'default') => void starts.set(label, performance.now()),
    timeLog,
    timeEnd: timeLog,
    clear() {},
    Console: function (first: Output | { stdout: Output; stderr?: Output }, second?: Output) {
      return 'stdout' in first ? createConsole(first.stdout, first.stderr) : createConsole(first, second)
    },
  } as unknown as Console
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null

const widthOf = (text: string) => Array.from(text).length

function table(data: object, only?: string[]): string {
  const entries: [unknown, unknown][] =
    data instanceof Map || data instanceof Set ? [...data.entries()] : Object.entries(data)
  const values = entries.map(([, value]) => value)
  const columns = only ?? [...new Set(values.filter(isObject).flatMap(Object.keys))]
  const hasPlain = !values.every(isObject)
  const cell = (value: unknown) => inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity })
  const head = ['(index)', ...columns, ...(hasPlain ? ['Values'] : [])]
  const rows = entries.map(([key, value]) => [
    String(key),
    ...columns.map((column) => (isObject(value) && column in value ? cell(value[column]) : '')),
    ...(hasPlain ? [isObject(value) ? '' : cell(value)] : []),
  ])
  const widths = head.map((title, at) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[at]!)), widthOf(title)),
  )
  const rule = ([left, middle, right]: string) =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right
  const line = (row: string[]) =>
    `│ ${row.map((text, at) => text + ' '.repeat(widths[at]! - widthOf(text))).join(' │ ')} │`
  return [rule('┌┬┐'), line(head), rule('├┼┤'), ...rows.map(line), rule('└┴┘')].join('\n')
}
