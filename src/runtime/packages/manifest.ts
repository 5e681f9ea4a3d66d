import * as z from 'zod'
import { parseSpec, type Spec } from './spec'

const dependencyList = z.record(z.string(), z.string()).optional()

export const dependenciesSchema = z.looseObject({
  dependencies: dependencyList,
  devDependencies: dependencyList,
  optionalDependencies: dependencyList,
  peerDependencies: dependencyList,
  peerDependenciesMeta: z.record(z.string(), z.looseObject({ optional: z.boolean().optional() })).optional(),
})

export const manifestSchema = dependenciesSchema.extend({
  name: z.string().optional(),
  version: z.string().optional(),
  overrides: z.record(z.string(), z.unknown()).optional(),
})

export type Manifest = z.infer<typeof manifestSchema>

/** Of two lists that hold one name, the later decides. */
export const LISTS = ['peerDependencies', 'dependencies', 'optionalDependencies', 'devDependencies'] as const

export type List = (typeof LISTS)[number]

export const byName = (a: string, b: string): number => a.localeCompare(b, 'en')

const sortedByKey = <Value>(record: Record<string, Value>): Record<string, Value> =>
  Object.fromEntries(Object.entries(record).sort(([a], [b]) => byName(a, b)))

export function withoutDependency(
  manifest: Manifest,
  name: string,
  lists: readonly List[] = LISTS,
): Manifest {
  const next = { ...manifest }
  for (const list of lists) {
    if (!Object.hasOwn(next[list] ?? {}, name)) continue
    const { [name]: _, ...rest } = next[list]!
    if (Object.keys(rest).length > 0) next[list] = rest
    else delete next[list]
  }
  return next
}

/** Without a `list`, a dependency stays in the one that it is in. */
export function withDependency(manifest: Manifest, name: string, written: string, list?: List): Manifest {
  const target = list ?? LISTS.findLast((it) => Object.hasOwn(manifest[it] ?? {}, name)) ?? 'dependencies'
  // A library lists a peer under devDependencies too, to test against it.
  const kept = ['peerDependencies', 'devDependencies'].includes(target)
    ? ['peerDependencies', 'devDependencies']
    : [target]
  const others = LISTS.filter((it) => !kept.includes(it))
  const next = withoutDependency(manifest, name, others)
  return { ...next, [target]: sortedByKey({ ...next[target], [name]: written }) }
}

/** What the project puts in place of its dependencies' own wishes, by name. */
export function overridesOf(manifest: Manifest): Map<string, Spec> {
  const direct: Record<string, string> = Object.assign({}, ...LISTS.map((list) => manifest[list]))
  return new Map(
    Object.entries(manifest.overrides ?? {}).map(([name, written]) => {
      if (typeof written !== 'string' || name.includes('@', 1)) {
        throw new Error(
          `The override of ${name} is nested or names a version. The embedded engine reads only "name": "range"; use WebContainer for it.`,
        )
      }
      return [
        name,
        parseSpec(name, written.startsWith('$') ? (direct[written.slice(1)] ?? written) : written),
      ]
    }),
  )
}
