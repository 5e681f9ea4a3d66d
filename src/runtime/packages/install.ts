import isSubset from 'semver/ranges/subset'
import type { Write } from '../../fs/change'
import { basename } from '../../fs/path'
import { plural } from '../../fs/text'
import { PROJECT_ROOT } from '../../protocol/engine'
import { unsupported, type Request } from './arguments'
import { describeUnmet, installable, lockedPackages, Place, unmetEdges } from './graph'
import { formatLike } from './json-file'
import { lockfileOf, type LockedPackages } from './lockfile'
import { LISTS, withDependency, withoutDependency, type Manifest } from './manifest'
import { layOut } from './node-modules'
import { packagesIn, type PackageFolder, type StoredFile } from './package-folder'
import type { Registry } from './registry'
import { resolve } from './resolve'
import { isRange, parseSpec, splitSpec } from './spec'

export interface Reporter {
  progress(text: string): void
  warn(text: string): void
}

const ROOT_FIELDS = ['name', 'version', 'license', 'bin', 'engines', 'peerDependenciesMeta', ...LISTS]

/** Works out all that `install`, `ci` or `uninstall` changes. It writes nothing itself. */
export async function planInstall(
  folder: PackageFolder,
  request: Request,
  registry: Registry,
  reporter: Reporter,
): Promise<{ writes: Write[]; summary: string }> {
  const { manifestFile, lockFile, recordFile } = folder
  const isClean = request.command === 'ci'
  if (folder.manifest.workspaces) throw unsupported('A package.json with workspaces')
  if (!manifestFile.stored && (request.command !== 'install' || request.names.length === 0)) {
    throw new Error('There is no package.json here. Create one, or name a package to install.')
  }

  const { manifest, root } = isClean
    ? checkedLock(folder, request)
    : await updated(folder, request, registry, reporter)
  const wanted = installable(root, !request.omitDev)
  const name = manifest.name ?? basename(folder.path || PROJECT_ROOT)
  const writes: Write[] = []
  const save = ({ path, stored }: StoredFile, value: unknown) =>
    writes.push({
      path,
      content: formatLike((stored ?? manifestFile.stored)?.bytes, value),
      expect: stored?.entry.hash ?? null,
    })

  if (!isClean && !request.unsaved) {
    if (JSON.stringify(manifest) !== JSON.stringify(folder.manifest)) save(manifestFile, manifest)
    const own = Object.fromEntries(ROOT_FIELDS.map((field) => [field, manifest[field]]))
    save(lockFile, lockfileOf(name, own, lockedPackages(root)))
  }
  if (request.lockfileOnly) return { writes, summary: `wrote ${lockFile.path}` }

  const present: LockedPackages = isClean ? new Map() : packagesIn(recordFile)
  const layout = await layOut(folder.tree, folder.path, present, wanted, registry, (done, total) =>
    reporter.progress(`fetched ${done} of ${plural(total, 'package')}`),
  )
  layout.writes.delete(recordFile.path)
  save(recordFile, lockfileOf(name, undefined, new Map(wanted.map((it) => [it.location, it.locked]))))

  for (const { label, locked } of layout.added) {
    if (typeof locked.deprecated === 'string') reporter.warn(`${label} is deprecated: ${locked.deprecated}`)
    if (locked.hasInstallScript) reporter.warn(`${label} has an install script, which was not run.`)
  }
  const counts = Object.entries({ added: layout.added.length, removed: layout.removed })
    .filter(([, count]) => count > 0)
    .map(([verb, count]) => `${verb} ${plural(count, 'package')}`)
  return { writes: [...layout.writes.values(), ...writes], summary: counts.join(', ') || 'up to date' }
}

function checkedLock(
  { manifest, lockFile }: PackageFolder,
  { peers }: Request,
): { manifest: Manifest; root: Place } {
  if (!lockFile.stored) throw new Error('npm ci needs a package-lock.json. Run npm install to make one.')
  const root = Place.root(manifest, packagesIn(lockFile))
  const unmet = unmetEdges(root)
    .filter(({ from, edge }) => !edge.peer || (peers === 'strict' && !from.find(edge.folder)))
    .map(({ from, edge }) => `\n  ${describeUnmet(from, edge)}`)
  if (unmet.length === 0) return { manifest, root }
  throw new Error(
    `${lockFile.path} is out of step with package.json. Run npm install.${unmet.slice(0, 10).join('')}`,
  )
}

async function updated(
  folder: PackageFolder,
  request: Request,
  registry: Registry,
  reporter: Reporter,
): Promise<{ manifest: Manifest; root: Place }> {
  const isAdding = request.command === 'install'
  const additions = isAdding
    ? await Promise.all(request.names.map((it) => addition(it, folder.manifest, request, registry)))
    : []
  let { manifest } = folder
  if (!isAdding) for (const name of request.names) manifest = withoutDependency(manifest, name)
  for (const { name, saved } of additions) manifest = withDependency(manifest, name, saved, request.list)

  const root = Place.root(manifest, packagesIn(folder.lockFile))
  for (const { name, locked } of additions) {
    const current = root.children.get(name)
    if (!current || current.locked.integrity !== locked.integrity) root.add(name, locked)
  }
  // What is no longer needed must not stand in the way of what is.
  const needed = new Set(root.reach())
  for (const place of root.all()) if (!needed.has(place)) place.parent!.children.delete(place.folder)

  let count = 0
  const pick: Registry['pick'] = (spec) =>
    registry.pick(spec).finally(() => reporter.progress(`looked up ${plural(++count, 'version')}`))
  await resolve(root, { pick }, request.peers, reporter.warn)
  return { manifest, root }
}

/** What `npm install name@spec` installs, and what it saves in package.json. */
async function addition(argument: string, manifest: Manifest, { exact }: Request, registry: Registry) {
  const [name, given] = splitSpec(argument)
  const listed = LISTS.map((list) => new Map(Object.entries(manifest[list] ?? {})).get(name)).findLast(
    Boolean,
  )
  const spec = parseSpec(name, given || listed || '')
  const locked = await registry.pick(spec)
  const { version } = locked
  const caret = `^${version}`
  const keepsRange =
    isRange(spec.wanted) &&
    spec.wanted !== '*' &&
    !(given === version || isSubset(caret, spec.wanted, { loose: true }))
  const range = exact ? version : keepsRange ? spec.wanted : caret
  return spec.name === name
    ? { name, locked, saved: range }
    : { name, locked: { ...locked, name: spec.name }, saved: `npm:${spec.name}@${range}` }
}
