import satisfies from 'semver/functions/satisfies'
import subset from 'semver/ranges/subset'
import validRange from 'semver/ranges/valid'
import { basename, dirname, joinPath } from '../../fs/path'
import { decodeText } from '../../fs/text'
import { ancestors, relativeTo } from '../compile/module-files'
import { Resolver } from '../compile/resolver'
import { parseEnv } from '../env-file'
import { SHIPPED } from './shipped'
import type { SiteFiles } from './site-files'
import { needsWebContainer, readViteConfig, type ViteConfig } from './vite-config'

export type BuildMode = 'development' | 'production'

/** Each has its own JSX compiler. */
export type SolidVersion = 1 | 2

/** How one site is compiled. Paths are the project's. */
export interface Setup {
  files: SiteFiles
  mode: BuildMode
  /** The folder that `/` stands for. */
  root: string
  publicDir: string
  outDir: string
  base: string
  jsx: { kind: 'solid'; version: SolidVersion } | { kind: 'automatic'; source: string }
  /** `import.meta.env`. */
  env: Record<string, string | boolean>
  warnings: string[]
  resolve: Resolver['resolve']
}

const parsedConfigs = new Map<string, Promise<ViteConfig>>()

export async function setUp(
  files: SiteFiles,
  folder: string,
  mode: BuildMode,
  base?: string,
): Promise<Setup> {
  const named = (pattern: RegExp) =>
    files.tree.children(folder).flatMap(([name]) => (pattern.test(name) ? [joinPath(folder, name)] : []))
  const [postcss] = named(/^(postcss\.config\.\w+|\.postcssrc(\.\w+)?)$/)
  if (postcss) throw needsWebContainer(`${postcss} sets up PostCSS`)
  const [configPath] = named(/^vite\.config\.m?[jt]s$/)
  const config = configPath ? await configAt(files, configPath) : { aliases: [], ignored: [] }

  const resolver = new Resolver(files.modules, 'browser', ['module', mode])
  const manifest = resolver.packageAt(folder)?.manifest
  const listed: Record<string, string> = { ...manifest?.devDependencies, ...manifest?.dependencies }
  const root = relativeTo(folder, config.root ?? '')
  const source = resolver.compilerOptions(root).jsxImportSource ?? (listed['solid-js'] ? 'solid-js' : 'react')
  const isSolid = config.framework
    ? config.framework === 'solid'
    : ['solid-js', '@solidjs/web'].includes(source)
  const siteBase =
    mode === 'production' ? (base ?? config.base ?? '/').replace(/([^/])$/, '$1/') || './' : '/'
  return {
    files,
    mode,
    root,
    publicDir: relativeTo(root, config.publicDir ?? 'public'),
    outDir: relativeTo(root, config.outDir ?? 'dist'),
    base: siteBase,
    jsx: isSolid
      ? { kind: 'solid', version: solidVersion(files, root, listed['solid-js']) }
      : { kind: 'automatic', source },
    env: {
      ...(await variablesIn(files, root, mode)),
      MODE: mode,
      DEV: mode === 'development',
      PROD: mode === 'production',
      SSR: false,
      BASE_URL: siteBase,
    },
    warnings: [
      ...config.ignored.map((option) => `The embedded engine ignores the option ${option} in ${configPath}.`),
      ...versionWarnings(files, listed),
    ],
    resolve(specifier, importer, kind) {
      const [find, to] =
        config.aliases.find(([it]) => `${specifier}/`.startsWith(it.replace(/\/?$/, '/'))) ?? []
      const aliased = find ? to + specifier.slice(find.replace(/\/$/, '').length) : specifier
      const start = aliased.startsWith('/') ? root : find && aliased.startsWith('.') ? folder : undefined
      return resolver.resolve(
        start === undefined ? aliased : `/${relativeTo(start, `./${aliased}`)}`,
        importer,
        kind,
      )
    },
  }
}

/** Where a site lies when nobody has said: beside a Vite config, or else beside its front page. */
export function likelyFolder(files: SiteFiles, frontPage: string): string {
  const isVite = (folder: string) =>
    files.tree.children(folder).some(([name]) => name.startsWith('vite.config.'))
  const folder = dirname(frontPage)
  return !isVite(folder) && basename(folder) === 'src' && isVite(dirname(folder)) ? dirname(folder) : folder
}

async function configAt(files: SiteFiles, path: string): Promise<ViteConfig> {
  const [key, source] = [path + files.hash(path), await files.text(path)]
  if (!parsedConfigs.has(key)) parsedConfigs.set(key, readViteConfig(path, source))
  return parsedConfigs.get(key)!
}

/** Only `VITE_` variables reach a page. A grant that hides secret files has none of these. */
async function variablesIn(files: SiteFiles, root: string, mode: BuildMode): Promise<Record<string, string>> {
  const paths = ['.env', '.env.local', `.env.${mode}`, `.env.${mode}.local`].map((name) =>
    joinPath(root, name),
  )
  const variables: Record<string, string> = {}
  for (const path of paths.filter((it) => files.has(it))) {
    for (const [name, value] of Object.entries(parseEnv(decodeText(await files.peek(path))))) {
      if (!name.startsWith('VITE_')) continue
      variables[name] = value
      files.markUsed(path)
    }
  }
  return variables
}

const versionAt = (files: SiteFiles, manifest: string): string =>
  (JSON.parse(files.modules.text(manifest)!) as { version: string }).version

const isShipped = (files: SiteFiles, path: string): boolean =>
  files.has(path) && SHIPPED.has(files.hash(path))

function solidVersion(files: SiteFiles, root: string, range = '*'): SolidVersion {
  const manifest = ancestors(root)
    .map((folder) => joinPath(folder, 'node_modules/solid-js/package.json'))
    .find((path) => files.has(path))
  if (manifest && !isShipped(files, manifest)) return satisfies(versionAt(files, manifest), '<2') ? 1 : 2
  if (validRange(range) && subset(range, '<2')) {
    throw new Error(`package.json asks for solid-js@${range}, and Latch comes with Solid 2. Run: npm install`)
  }
  return 2
}

function versionWarnings(files: SiteFiles, listed: Record<string, string>): string[] {
  return Object.entries(listed).flatMap(([name, range]) => {
    const path = `node_modules/${name}/package.json`
    if (!isShipped(files, path)) return []
    const version = versionAt(files, path)
    if (satisfies(version, range)) return []
    return [
      `package.json asks for ${name}@${range}. Until npm install is run, Latch's own ${version} stands in.`,
    ]
  })
}
