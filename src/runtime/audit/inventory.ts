import * as z from 'zod'
import { basename, joinPath } from '../../fs/path'
import type { Tree } from '../../fs/tree'
import { Mirror, type Access } from '../../protocol/files'
import { lockfileEntries, namesIn } from '../packages/lockfile'
import { dependenciesSchema, LISTS } from '../packages/manifest'

/** One version of a package, however many folders it is installed in. */
export interface Package {
  name: string
  version: string | undefined
  /** False for the project, its workspaces, and what comes from git, a URL or a folder. */
  fromRegistry: boolean
  dev: boolean
  licence: string | undefined
  integrity: string | undefined
  needs: Set<Package>
}

export interface Inventory {
  root: Package
  packages: Package[]
}

/** In npm's order of preference. */
const LOCKFILES = ['npm-shrinkwrap.json', 'package-lock.json']

const OTHER_LOCKFILE = /\.lockb?$|^(pnpm-lock\.yaml|go\.sum|gradle\.lockfile|packages\.lock\.json)$/

/** npm leaves `resolved` out when told to, and every registry puts its tarballs after `/-/` or `/download/`. */
const REGISTRY_TARBALL = /^https?:.*\/(-\/.+\.tgz|download\/@[^/]+\/[^/]+\/\d[^/]+\/\w+)([?#].*)?$/

const entrySchema = dependenciesSchema.extend({
  name: z.string().optional(),
  version: z.string().optional(),
  resolved: z.string().optional(),
  integrity: z.string().optional(),
  link: z.boolean().optional(),
  dev: z.boolean().optional(),
  /** Old packages have an object or a list here. */
  license: z.string().optional().catch(undefined),
})

type Entry = z.infer<typeof entrySchema>

/** What the lockfile in a folder holds. Nothing need be installed. */
export async function readInventory(
  files: Pick<Access['files'], 'sync' | 'blobs'>,
  folder: string,
): Promise<Inventory> {
  const tree = await new Mirror().sync(files)
  const path = lockfileIn(tree, folder)
  const [bytes] = await files.blobs([tree.get(path)!.hash])
  const entries = new Map<string, Entry>()
  for (const [location, written] of Object.entries({ '': {}, ...lockfileEntries(path, bytes!) })) {
    const { data, error } = entrySchema.safeParse(written)
    if (error) throw new Error(`"${location}" in ${path} is not valid:\n${z.prettifyError(error)}`)
    entries.set(location, data)
  }
  return inventoryOf(entries)
}

function lockfileIn(tree: Tree, folder: string): string {
  const path = LOCKFILES.map((name) => joinPath(folder, name)).find((it) => tree.get(it)?.hash)
  if (path) return path
  const beside = tree.files(folder, (_, isFolder) => isFolder).map(([it]) => basename(it))
  const other = beside.find((name) => OTHER_LOCKFILE.test(name))
  const cause = other
    ? `${joinPath(folder, other)} cannot be read: only npm's package-lock.json can.`
    : `There is no package-lock.json in ${folder || "the project's root"}.`
  const remedy = beside.includes('package.json')
    ? "npm install makes one in this turn's copy, but its versions may not be the ones in use: say so in your report."
    : 'If a folder has one, pass that as path.'
  throw new Error(`${cause} ${remedy}`)
}

function inventoryOf(entries: Map<string, Entry>): Inventory {
  const distinct = new Map<string, Package>()
  const placed = new Map<string, Package>()
  for (const [location, entry] of entries) {
    if (entry.link) continue
    const found = packageAt(location, entry)
    const key = found.fromRegistry ? `${found.name}@${found.version}` : `/${location}`
    const known = distinct.get(key) ?? found
    known.dev &&= found.dev
    distinct.set(key, known)
    placed.set(location, known)
  }

  /** What Node would find on importing `name` from there. */
  function find(location: string, name: string): Package | undefined {
    const candidate = joinPath(location, `node_modules/${name}`)
    const entry = entries.get(candidate)
    if (entry) return placed.get(entry.link ? entry.resolved! : candidate)
    return location ? find(location.slice(0, Math.max(0, location.lastIndexOf('/'))), name) : undefined
  }

  const root = placed.get('')!
  for (const [location, from] of placed) {
    const names = LISTS.flatMap((list) => Object.keys(entries.get(location)![list] ?? {}))
    for (const to of names.map((name) => find(location, name))) if (to && to !== from) from.needs.add(to)
    // The root names its workspaces by a pattern, and not as dependencies.
    if (location && namesIn(location).length === 0) root.needs.add(from)
  }
  return { root, packages: [...distinct.values()].filter((it) => it !== root) }
}

function packageAt(location: string, { name, version, resolved, integrity, dev, license }: Entry): Package {
  const folder = namesIn(location).at(-1)
  return {
    name: name ?? folder ?? (basename(location) || 'project'),
    version,
    fromRegistry: Boolean(folder && version) && (!resolved || REGISTRY_TARBALL.test(resolved)),
    dev: dev ?? false,
    licence: license,
    integrity,
    needs: new Set(),
  }
}
