import validVersion from 'semver/functions/valid'
import * as z from 'zod'
import { readJson } from './json-file'
import { byName, dependenciesSchema } from './manifest'
import { isPackageName, notFromRegistry } from './spec'

const platforms = z.union([z.string(), z.array(z.string())]).optional()

export const lockedSchema = dependenciesSchema.extend({
  /** Only under an alias. */
  name: z.string().refine(isPackageName, 'Not a package name').optional(),
  version: z.string().refine((it) => validVersion(it, { loose: true }), 'Not a version'),
  resolved: z.string().optional(),
  integrity: z.string().optional(),
  bin: z.record(z.string(), z.string()).optional(),
  bundleDependencies: z.union([z.array(z.string()), z.boolean()]).optional(),
  os: platforms,
  cpu: platforms,
})

/** One package in a lockfile. Fields that the installer has no use for are passed through. */
export type Locked = z.infer<typeof lockedSchema>

/** By location, such as `node_modules/a/node_modules/@b/c`. */
export type LockedPackages = Map<string, Locked>

const headSchema = z.looseObject({
  lockfileVersion: z.number(),
  packages: z.record(z.string(), z.looseObject({})).optional(),
})

export const namesIn = (location: string): string[] => `/${location}`.split('/node_modules/').slice(1)

/** Every entry as it is written, by location: the project's own, its workspaces and links too. */
export function lockfileEntries(path: string, bytes: Uint8Array): Record<string, Record<string, unknown>> {
  const { lockfileVersion, packages } = readJson(path, bytes, headSchema)
  if (!packages || ![2, 3].includes(lockfileVersion)) {
    throw new Error(
      `${path} is not a lockfile of version 2 or 3. Upgrade it with npm install in WebContainer, or delete it.`,
    )
  }
  return packages
}

export function readLockfile(path: string, bytes: Uint8Array): LockedPackages {
  const locked: LockedPackages = new Map()
  for (const [location, entry] of Object.entries(lockfileEntries(path, bytes))) {
    if (location === '') continue
    const what = `"${location}" in ${path}`
    if (entry.link || !location.startsWith('node_modules/')) throw notFromRegistry(what)
    if (!namesIn(location).every(isPackageName)) throw new Error(`${what} is not a package's folder.`)
    const { error } = lockedSchema.safeParse(entry)
    if (error) throw new Error(`${what} is not valid:\n${z.prettifyError(error)}`)
    locked.set(location, entry as Locked)
  }
  return locked
}

export function lockfileOf(
  name: string,
  root: Record<string, unknown> | undefined,
  locked: LockedPackages,
): object {
  const entries = [...(root ? [['', root] as const] : []), ...locked].sort(([a], [b]) => byName(a, b))
  const packages = Object.fromEntries(entries.map(([location, entry]) => [location, inNpmOrder(entry)]))
  return { name, version: root?.version, lockfileVersion: 3, requires: true, packages }
}

const FIRST = ['name', 'version', 'resolved', 'integrity', 'dependencies']

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** So that npm's next write makes no diff: plain values before objects, and a few keys first in each group. */
function inNpmOrder(entry: Record<string, unknown>): object {
  const rank = (key: string) =>
    (isRecord(entry[key]) ? 100 : 0) + (FIRST.includes(key) ? FIRST.indexOf(key) : FIRST.length)
  const keys = Object.keys(entry).sort((a, b) => rank(a) - rank(b) || byName(a, b))
  return Object.fromEntries(
    keys.map((key) => [key, isRecord(entry[key]) ? inNpmOrder(entry[key]) : entry[key]]),
  )
}
