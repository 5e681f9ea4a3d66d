import compareVersions from 'semver/functions/rcompare'
import * as z from 'zod'
import { basename } from '../../fs/path'
import { readAtMost } from '../../fs/read-at-most'
import { readJson } from './json-file'
import { lockedSchema, type Locked } from './lockfile'
import { isInRange, isRange, notFromRegistry, type Spec } from './spec'
import { checkIntegrity, MAX_DOWNLOAD_BYTES } from './tarball'

export interface RegistryOptions {
  url: string
  cache: Pick<Cache, 'match' | 'put' | 'delete'>
  /** `online` asks the registry for metadata, and falls back on the cache. */
  network: 'online' | 'prefer-offline' | 'offline'
  onContact(): void
  warn(text: string): void
}

export class NotFound extends Error {}

class NoAnswer extends Error {}

const packumentSchema = z.looseObject({
  'dist-tags': z.record(z.string(), z.string()).optional(),
  versions: z.record(z.string(), z.unknown()).optional(),
})

type Packument = z.infer<typeof packumentSchema>

const releaseSchema = z.looseObject({
  dist: z.object({ tarball: z.string(), integrity: z.string().optional(), shasum: z.string().optional() }),
})

const KEPT_FIELDS =
  'version dependencies optionalDependencies peerDependencies peerDependenciesMeta bundleDependencies engines os cpu libc license funding deprecated hasInstallScript'.split(
    ' ',
  )

const ABBREVIATED = 'application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8'
const ANSWER_WITHIN_MS = 30_000

/** One run's view of the registry. It contacts no other host, whatever a lockfile or a package says. */
export class Registry {
  private readonly options: RegistryOptions
  private readonly base: string
  private readonly packuments = new Map<string, Promise<Packument>>()
  private hasAnswered = false
  private hasFallenBack = false

  constructor(options: RegistryOptions) {
    this.options = options
    this.base = new URL(options.url).href.replace(/\/?$/, '/')
  }

  /** The release that npm would choose: `latest` if it fits, else the newest, and deprecated ones last. */
  async pick({ name, wanted }: Spec): Promise<Locked> {
    if (!this.packuments.has(name)) this.packuments.set(name, this.loadPackument(name))
    const { versions = {}, 'dist-tags': tags = {} } = await this.packuments.get(name)!
    const isCurrent = (version: string) => !(versions[version] as Locked | undefined)?.deprecated
    const fitting = Object.keys(versions)
      .filter((version) =>
        isRange(wanted)
          ? isInRange(version, wanted) || (wanted === '*' && version === tags.latest)
          : version === tags[wanted],
      )
      .sort((a, b) => Number(b === tags.latest) - Number(a === tags.latest) || compareVersions(a, b, true))
    const version = fitting.find(isCurrent) ?? fitting[0]
    if (version) return lockedFrom(name, version, versions[version])
    const latest = tags.latest ? ` The latest is ${tags.latest}.` : ''
    throw new NotFound(`No version of ${name} matches ${wanted}.${latest}`)
  }

  /** Verified bytes, from the cache if they are there. */
  async tarball(
    name: string,
    { version, resolved, integrity: pinned }: Locked,
  ): Promise<Uint8Array<ArrayBuffer>> {
    const label = `${name}@${version}`
    const url = this.tarballUrl(name, version, resolved)
    const integrity = pinned ?? (await this.pick({ name, wanted: version })).integrity ?? ''
    const { cache } = this.options
    // By content, so that another registry's copy of the same release serves as well.
    const key = `https://tarballs.invalid/${encodeURIComponent(integrity)}`
    const cached = await cache.match(key)
    const bytes = cached ? new Uint8Array(await cached.arrayBuffer()) : await this.download(label, url, '*/*')
    await checkIntegrity(label, bytes, integrity).catch(async (error: unknown) => {
      await cache.delete(key)
      throw error
    })
    if (!cached) await this.remember(key, bytes)
    return bytes
  }

  private tarballUrl(name: string, version: string, resolved: string | undefined): string {
    const given = URL.parse(resolved ?? '')
    if (given?.href.startsWith(this.base)) return given.href
    if (resolved && !/^https?:.*\/-\/.*\.tgz/.test(resolved)) throw notFromRegistry(`${name}@${resolved}`)
    return `${this.base}${name}/-/${basename(name)}-${version}.tgz`
  }

  private async loadPackument(name: string): Promise<Packument> {
    const { cache, network, warn } = this.options
    const url = this.base + name.replace('/', '%2f')
    const read = (bytes: Uint8Array) => readJson(`The registry's answer for ${name}`, bytes, packumentSchema)
    const cached = await cache.match(url)
    const fromCache = async () => read(new Uint8Array(await cached!.arrayBuffer()))
    if (cached && network !== 'online') return fromCache()
    try {
      const bytes = await this.download(name, url, ABBREVIATED)
      const packument = read(bytes)
      await this.remember(url, bytes)
      return packument
    } catch (error) {
      // Some registries send their 404 without CORS headers, and a browser shows that as no answer.
      if (!cached && this.hasAnswered && error instanceof NoAnswer) throw new NotFound(error.message)
      if (!cached || error instanceof NotFound) throw error
      if (!this.hasFallenBack) warn('The registry did not answer, so versions were chosen from the cache.')
      this.hasFallenBack = true
      return fromCache()
    }
  }

  private async download(label: string, url: string, accept: string): Promise<Uint8Array<ArrayBuffer>> {
    if (this.options.network === 'offline')
      throw new Error(`${label} is not in the cache, and --offline is set.`)
    this.options.onContact()
    const patience = new AbortController()
    const timer = setTimeout(() => patience.abort(), ANSWER_WITHIN_MS)
    const response = await fetch(url, { headers: { accept }, credentials: 'omit', signal: patience.signal })
      .catch(() => undefined)
      .finally(() => clearTimeout(timer))
    const { host } = new URL(this.base)
    if (!response) {
      throw new NoAnswer(
        `${label} is not in the cache, and ${host} gave no readable answer for it. Check its name, the network, and Settings › Packages.`,
      )
    }
    this.hasAnswered = true
    if (response.status === 404) throw new NotFound(`${label} is not in the registry at ${host}.`)
    if (!response.ok || !response.body) throw new Error(`${host} answered ${response.status} for ${label}.`)
    return readAtMost(response.body, MAX_DOWNLOAD_BYTES, label)
  }

  private async remember(key: string, bytes: Uint8Array<ArrayBuffer>): Promise<void> {
    await this.options.cache
      .put(key, new Response(bytes))
      .catch(() => this.options.warn('The package cache is full, so this install may not repeat offline.'))
  }
}

function lockedFrom(name: string, version: string, published: unknown): Locked {
  const invalid = (error: z.ZodError) =>
    new Error(`The registry's record of ${name}@${version} is not valid:\n${z.prettifyError(error)}`)
  const { data: release, error } = releaseSchema.safeParse(published)
  if (error) throw invalid(error)
  const { tarball, integrity, shasum } = release.dist
  const fields = KEPT_FIELDS.map((field) => [field, release[field]] as const).filter(
    ([, value]) => value && (typeof value !== 'object' || Object.keys(value).length > 0),
  )
  const locked = lockedSchema.safeParse({
    ...Object.fromEntries(fields),
    resolved: tarball,
    integrity: integrity ?? (shasum && `sha1-${hexToBase64(shasum)}`),
    bin: typeof release.bin === 'string' ? { [basename(name)]: release.bin } : (release.bin ?? undefined),
  })
  if (locked.error) throw invalid(locked.error)
  return locked.data
}

const hexToBase64 = (hex: string): string =>
  btoa(hex.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16))))
