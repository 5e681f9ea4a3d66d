export interface Options {
  operands: string[]
  has(name: string): boolean
  /** Every value that an option was given, in order. */
  values(name: string): string[]
}

/**
 * Reads a command line as getopt does. Each entry of `known` is an option's spellings, joined by `|` and
 * ending in `=` if it takes a value; the first is its name. Undefined if an option is not known.
 */
export function parseOptions(args: string[], known: string): Options | undefined {
  const entries = known.split(/\s+/).map((entry) => ({
    spellings: entry.replace('=', '').split('|'),
    takesValue: entry.endsWith('='),
  }))
  const given = new Map<string, string[]>()
  const operands: string[] = []
  const rest = [...args]
  for (let arg; (arg = rest.shift()) !== undefined;) {
    const [, long, longValue, short, more] = /^--([\w-]+)(?:=(.*))?$|^-([^-])(.*)$/s.exec(arg) ?? []
    const spelling = long ?? short
    if (spelling === undefined) {
      operands.push(...(arg === '--' ? rest.splice(0) : [arg]))
      continue
    }
    const entry = entries.find(({ spellings }) => spellings.includes(spelling))
    const value = entry?.takesValue ? (longValue ?? (more || rest.shift())) : ''
    if (!entry || value === undefined) return undefined
    if (!entry.takesValue && more) rest.unshift(`-${more}`)
    const name = entry.spellings[0]!
    given.set(name, [...(given.get(name) ?? []), value])
  }
  return { operands, has: (name) => given.has(name), values: (name) => given.get(name) ?? [] }
}
