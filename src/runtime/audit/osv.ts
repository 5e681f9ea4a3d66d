import compare from 'semver/functions/compare'
import validVersion from 'semver/functions/valid'
import * as z from 'zod'
import type { Advisory, AdvisoryReport } from '../../protocol/audit'
import type { Inventory, Package } from './inventory'

const QUERIES_PER_BATCH = 1000
const MOST_DESCRIBED = 300
const AT_ONCE = 8

/** In GitHub's words, which OSV passes on for npm. An advisory that has none comes after these. */
const SEVERITIES = ['malicious', 'critical', 'high', 'moderate', 'low']

const batchSchema = z.object({
  results: z.array(
    z.object({
      vulns: z.array(z.object({ id: z.string() })).default([]),
      next_page_token: z.string().optional(),
    }),
  ),
})

const affectedSchema = z.object({
  package: z.object({ ecosystem: z.string(), name: z.string() }).optional(),
  ranges: z.array(z.object({ events: z.array(z.object({ fixed: z.string().optional() })) })).nullish(),
})

const recordSchema = z.object({
  id: z.string(),
  summary: z.string().optional(),
  details: z.string().optional(),
  aliases: z.array(z.string()).nullish(),
  affected: z.array(affectedSchema).nullish(),
  database_specific: z.object({ severity: z.string().optional().catch(undefined) }).optional(),
})

type OsvRecord = z.infer<typeof recordSchema>

type Ask = <Answer>(path: string, schema: z.ZodType<Answer>, body?: object) => Promise<Answer>

/** Sends the name and version of each registry package, and nothing else about the project. */
export async function lookUpAdvisories(
  inventory: Inventory,
  server: string,
  onContact: () => void,
): Promise<AdvisoryReport> {
  const { packages } = inventory
  const asked = packages.filter((it) => it.fromRegistry)
  const ask = clientOf(server)
  if (asked.length > 0) onContact()
  const found = await idsFor(asked, ask)
  const records = await describe([...new Set([...found.values()].flatMap((ids) => [...ids]))], ask)
  const chains = chainsIn(inventory)

  const advisories = [...found].flatMap(([it, ids]) =>
    Array.from(ids, (id): Advisory => {
      const record = records.get(id)
      const { name, dev, version = '' } = it
      return { id, name, version, dev, via: chains.get(it) ?? [], details: record && detailsOf(record, it) }
    }),
  )
  return {
    advisories: advisories.sort((a, b) => rankOf(a) - rankOf(b) || Number(a.dev) - Number(b.dev)),
    checked: asked.length,
    unchecked: packages.filter((it) => !it.fromRegistry).map(({ name }) => name),
  }
}

function clientOf(server: string): Ask {
  const { host } = new URL(server)
  const failure = (cause: string) => new Error(`${host} ${cause}, so the dependencies were not checked.`)
  return async (path, schema, body) => {
    // With no Content-Type of our own, the browser needs no preflight. OSV reads the body as JSON regardless.
    const response = await fetch(`${server.replace(/\/+$/, '')}/v1/${path}`, {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      credentials: 'omit',
      referrerPolicy: 'no-referrer',
    }).catch(() => {
      throw failure('is out of reach or does not answer browsers (Settings, Advisories takes a mirror)')
    })
    if (!response.ok) throw failure(`answered ${response.status}`)
    const { data } = schema.safeParse(await response.json().catch(() => undefined))
    if (!data) throw failure("did not answer in OSV's format")
    return data
  }
}

/** A batch is answered with ids alone, in the order of its queries. Each query has pages of its own. */
async function idsFor(packages: Package[], ask: Ask): Promise<Map<Package, Set<string>>> {
  const found = new Map(packages.map((it) => [it, new Set<string>()]))
  const waiting: { of: Package; token?: string }[] = packages.map((it) => ({ of: it }))
  while (waiting.length > 0) {
    const batch = waiting.splice(0, QUERIES_PER_BATCH)
    const queries = batch.map(({ of: { name, version }, token }) => ({
      package: { ecosystem: 'npm', name },
      version,
      page_token: token,
    }))
    const isAnswer = ({ results }: z.infer<typeof batchSchema>) =>
      results.length === batch.length &&
      results.every(({ next_page_token: next }, index) => !next || next !== batch[index]!.token)
    const { results } = await ask('querybatch', batchSchema.refine(isAnswer), { queries })
    for (const [index, { vulns, next_page_token: token }] of results.entries()) {
      const { of } = batch[index]!
      for (const { id } of vulns) found.get(of)!.add(id)
      if (token) waiting.push({ of, token })
    }
  }
  return found
}

/** An advisory whose record cannot be had is still reported, by its id. */
async function describe(ids: string[], ask: Ask): Promise<Map<string, OsvRecord | undefined>> {
  const records = new Map<string, OsvRecord | undefined>()
  const waiting = ids.slice(0, MOST_DESCRIBED).values()
  const work = async () => {
    for (const id of waiting)
      records.set(id, await ask(`vulns/${encodeURIComponent(id)}`, recordSchema).catch(() => undefined))
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work))
  return records
}

function detailsOf(record: OsvRecord, { name, version = '' }: Package): Advisory['details'] {
  const fixes = (record.affected ?? [])
    .filter(({ package: it }) => it?.ecosystem === 'npm' && it.name === name)
    .flatMap(({ ranges }) => ranges ?? [])
    .flatMap(({ events }) => events.flatMap(({ fixed }) => validVersion(fixed) ?? []))
  return {
    summary: (record.summary ?? record.details ?? '').replace(/\s+/g, ' ').trim().slice(0, 200),
    severity: record.id.startsWith('MAL-') ? 'malicious' : record.database_specific?.severity?.toLowerCase(),
    aliases: record.aliases ?? [],
    fixedIn: fixes.sort(compare).find((fix) => validVersion(version) && compare(fix, version) > 0),
  }
}

function rankOf({ details }: Advisory): number {
  const rank = SEVERITIES.indexOf(details?.severity ?? '')
  return rank < 0 ? SEVERITIES.length : rank
}

/** For each package, the names on the shortest way to it from the project. */
function chainsIn({ root }: Inventory): Map<Package, string[]> {
  const chains = new Map<Package, string[]>([[root, []]])
  for (const [from, chain] of chains) {
    for (const to of from.needs)
      if (!chains.has(to)) chains.set(to, from === root ? [] : [...chain, from.name])
  }
  return chains
}
