import type { BuildOptions, Loader, OnLoadResult, OnResolveArgs, OnResolveResult, Plugin } from 'esbuild-wasm'
import { dirname, extension, isInNodeModules } from '../../fs/path'
import { messageOf } from '../../fs/text'
import { loaderOf } from '../compile/esbuild'
import { ancestors } from '../compile/module-files'
import { assetUrl, fileAt, isExternal, type Assets } from './assets'
import type { Setup, SolidVersion } from './setup'
import { needsWebContainer } from './vite-config'

/** One run of esbuild. */
export interface Job {
  setup: Setup
  assets: Assets
  /** Modules that are not files, by path: entry points and inline scripts. */
  virtual: Map<string, string>
  /** A page's import map. */
  imports?: Record<string, string>
  /** Gives the CommonJS that stands in for each module of a package, which is then left out of the bundle. */
  standIn?(path: string): string
  /** May give other text for a module of a package. */
  replace?(path: string): Promise<string | undefined>
}

const isCode = (path: string): boolean => /\.[cm]?[jt]sx?$/.test(path)

const STAND_IN = 'package'

/** To an `.mjs` or `.mts` file, esbuild gives all of a stand-in's exports as the default. This goes between. */
const FACADE = 'facade'

const NEEDS_COMPILER = /\.(vue|svelte|astro|mdx|s[ac]ss|less|styl)$/

export function optionsFor({ mode, jsx, env }: Setup): BuildOptions {
  return {
    bundle: true,
    write: false,
    outdir: '/',
    logLevel: 'silent',
    charset: 'utf8',
    jsx: 'automatic',
    jsxImportSource: jsx.kind === 'automatic' ? jsx.source : undefined,
    jsxDev: mode === 'development',
    minify: mode === 'production',
    define: {
      'process.env.NODE_ENV': JSON.stringify(mode),
      'import.meta.env': JSON.stringify(env),
      'import.meta.hot': 'undefined',
    },
  }
}

/** Gives esbuild the project's files, with Vite's meaning for each kind of import. */
export function projectPlugin(job: () => Job): Plugin {
  const reported = (error: unknown) => ({ errors: [{ text: messageOf(error) }] })
  return {
    name: 'project',
    setup(build) {
      build.onResolve({ filter: /^/ }, (args) => resolve(job(), args).catch(reported))
      build.onLoad({ filter: /^/, namespace: STAND_IN }, ({ path }) => ({
        contents: job().standIn!(path.replace(/\.cjs$/, '')),
      }))
      build.onLoad({ filter: /^/, namespace: FACADE }, ({ path }) => ({
        contents: ['*', '{ default }']
          .map((names) => `export ${names} from ${JSON.stringify(path)}`)
          .join('\n'),
      }))
      build.onLoad({ filter: /^/ }, ({ path, suffix }) => load(job(), path.slice(1), suffix).catch(reported))
    },
  }
}

async function resolve(
  { setup, assets, virtual, standIn, imports = {} }: Job,
  args: OnResolveArgs,
): Promise<OnResolveResult> {
  if (args.namespace === FACADE) return { path: args.path, namespace: STAND_IN }
  const importer = args.importer.slice(1)
  const written = Object.hasOwn(imports, args.path) ? imports[args.path]! : args.path
  const isGenerated =
    args.kind === 'entry-point' ||
    (written.startsWith('file:/') && (virtual.has(importer) || written !== args.path))
  if (isGenerated) return { path: written.replace(/^file:/, '') }
  if (args.kind === 'url-token') return { path: assetUrl(setup, assets, written, importer), external: true }
  if (/^(https?:|data:|\/\/)/.test(written)) return { path: written, external: true }

  const [, specifier = '', suffix = ''] = /^([^?]*)(.*)$/s.exec(written)!
  if (/[?&](shared)?worker\b/.test(suffix)) throw needsWebContainer(`${written} is a web worker`)
  const isStyle = args.kind === 'import-rule' || args.kind === 'composes-from'
  const path =
    (isStyle ? fileAt(setup, specifier, importer) : undefined) ??
    setup.resolve(specifier, importer, args.kind === 'require-call' ? 'require' : 'import') ??
    (specifier.startsWith('/') ? fileAt(setup, specifier) : undefined)
  // Under a name that ends in .mjs, esbuild would not take the stand-in for CommonJS.
  if (path && standIn && !suffix && isCode(path) && isInNodeModules(path))
    return {
      path: `${path}.cjs`,
      namespace: /\.m[jt]s$/.test(importer) && args.kind !== 'require-call' ? FACADE : STAND_IN,
    }
  if (path) return { path: `/${path}`, suffix }
  // As in Vite, a package that only mentions one of Node's modules still loads.
  if (path === false || (isInNodeModules(importer) && NODE_MODULE.test(specifier)))
    return { path: `/${EMPTY}` }
  throw new Error(whyMissing(setup, specifier, importer))
}

const EMPTY = '<empty>.js'

const NODE_MODULE =
  /^(node:.*|assert|buffer|child_process|crypto|events|fs|https?|module|net|os|path|process|stream|tls|tty|url|util|vm|worker_threads|zlib)$/

function whyMissing({ files }: Setup, specifier: string, importer: string): string {
  if (NODE_MODULE.test(specifier)) return `"${specifier}" is part of Node, and a page cannot use it.`
  const name = /^(@[\w-][^/]*\/)?[\w-][^/]*/.exec(specifier)?.[0]
  const isInstalled = ancestors(dirname(importer)).some((it) =>
    files.tree.stat(`${it && `${it}/`}node_modules/${name}`),
  )
  if (!name || isExternal(specifier) || isInstalled) return `Cannot find "${specifier}".`
  return `The package ${name} is not installed. Run: npm install ${name}`
}

async function load(job: Job, path: string, suffix: string): Promise<OnLoadResult> {
  const { setup, assets, virtual } = job
  const exporting = (value: string) => ({ contents: `export default ${JSON.stringify(value)}` })
  if (path === EMPTY) return { contents: '' }
  if (/[?&]raw\b/.test(suffix)) return exporting(await setup.files.text(path))
  if (/[?&]url\b/.test(suffix)) return exporting(assets.file(path))
  if (NEEDS_COMPILER.test(path)) throw needsWebContainer(`${path} needs a compiler of its own`)

  const kind = extension(path)
  if (kind === 'css' && /[?&]inline\b/.test(suffix)) return exporting(await setup.files.text(path))
  if (kind === 'css' || kind === 'json') {
    const loader: Loader = path.endsWith('.module.css') ? 'local-css' : kind
    return { contents: await setup.files.text(path), loader }
  }
  if (!isCode(path)) return exporting(assets.file(path))
  const replaced = await job.replace?.(path)
  if (replaced) return { contents: replaced }

  const source = virtual.get(path) ?? (await setup.files.text(path))
  const contents = isInNodeModules(path) ? source : withAssetUrls(job, source, path)
  if (setup.jsx.kind !== 'solid' || !kind.endsWith('x')) return { contents, loader: loaderOf(path) }
  return {
    contents: await solidOutput(contents, path, setup.jsx.version),
    loader: kind === 'tsx' ? 'ts' : 'js',
  }
}

function withAssetUrls({ setup, assets }: Job, source: string, path: string): string {
  if (/import\.meta\.glob\s*[(<]/.test(source)) throw needsWebContainer(`${path} uses import.meta.glob`)
  return source.replace(/(?<=\bnew URL\(\s*(['"]))[^'"\n]+(?=\1\s*,\s*import\.meta\.url)/g, (url) => {
    if (isCode(url)) throw needsWebContainer(`${path} starts ${url} as a web worker`)
    return assetUrl(setup, assets, url, path)
  })
}

const solidOutputs = new Map<string, { source: string; version: SolidVersion; output: string }>()

async function solidOutput(source: string, path: string, version: SolidVersion): Promise<string> {
  const known = solidOutputs.get(path)
  if (known?.source === source && known.version === version) return known.output
  const { compileSolid } = await import('./solid')
  const output = await compileSolid(source, path, version)
  solidOutputs.set(path, { source, version, output })
  return output
}
