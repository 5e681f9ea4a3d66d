import type { LogEntry, Reply, Usage } from '../../chat/entry'
import { plural } from '../../fs/text'

/** One request to a model. */
export type Charge = Pick<Reply, 'model' | 'usage'>

export interface Total extends Required<Usage> {
  requests: number
  /** Requests whose cost is not known. `cost` leaves them out. */
  unpriced: number
  /** Requests for which the server gave no token counts. */
  uncounted: number
}

/** Takes the whole log, because a rewind gives no money back. */
export function chargesIn(entries: readonly LogEntry[]): Charge[] {
  return entries.flatMap((entry): Charge[] => {
    if (entry.type === 'assistant') return [entry]
    if (entry.type === 'compaction') return entry.spent ? [entry.spent] : []
    return entry.type === 'result' && entry.card?.kind === 'subagent' ? chargesIn(entry.card.entries) : []
  })
}

export function totalOf(charges: readonly Charge[]): Total {
  const sum = (field: keyof Usage) => charges.reduce((total, { usage }) => total + (usage?.[field] ?? 0), 0)
  return {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
    cost: sum('cost'),
    requests: charges.length,
    unpriced: charges.filter(({ usage }) => usage?.cost === undefined).length,
    uncounted: charges.filter(({ usage }) => !usage).length,
  }
}

/** What the last request and its reply took of the context. A compaction since then makes it unknown. */
export function contextUsed(entries: readonly LogEntry[]): number | undefined {
  const last = entries.findLast((it) => it.type === 'compaction' || (it.type === 'assistant' && it.usage))
  return last?.type === 'assistant' && last.usage ? last.usage.input + last.usage.output : undefined
}

export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(tokens)
  const [size, unit] = tokens < 999_500 ? [tokens / 1000, 'k'] : [tokens / 1e6, 'M']
  return `${Number(size.toPrecision(size < 1000 ? 3 : 6))}${unit}`
}

/** A small amount keeps enough digits not to look like nothing. */
export function formatDollars(dollars: number): string {
  if (dollars === 0) return '$0'
  if (dollars < 0.0001) return '<$0.0001'
  return `$${dollars.toFixed(dollars < 0.1 ? 4 : 2)}`
}

export function formatCost({ cost, requests, unpriced }: Total): string {
  if (unpriced === 0) return formatDollars(cost)
  return unpriced === requests ? 'cost unknown' : `${formatDollars(cost)} + unknown`
}

export function describeTotal(total: Total): string {
  const { input, output, cacheRead, cacheWrite, requests, uncounted } = total
  const count = (tokens: number) => tokens.toLocaleString('en')
  const cache = `${count(cacheRead)} read from the cache, ${count(cacheWrite)} written to it`
  const gap = uncounted > 0 ? ` There is no count for ${plural(uncounted, 'request')}.` : ''
  return `${plural(requests, 'request')}: ${count(input)} tokens in (${cache}), ${count(output)} out.${gap}`
}
