import type { Assets } from './assets'
import { Bundler } from './bundler'
import type { Setup } from './setup'

export interface Dependencies {
  script: string
  style: string | undefined
  /** The files that those refer to, which must be given to the same `Assets` again. */
  assetPaths: string[]
}

const ENTRY = '<dependencies>.js'
const KEPT_BUNDLES = 3

/** Over a megabyte of plain CommonJS, on which esbuild would spend seconds to change nothing. */
const REACT_DOM = /\/react-dom\/cjs\/react-dom(-client)?\.development\.js$/

const bundles = new Map<string, Dependencies & { paths: Set<string> }>()

/** What the source's bundle holds in place of a package's module. */
export const dependencyStandIn = (path: string): string =>
  `module.exports = __latchDependencies[${JSON.stringify(path)}]()`

/** A script that provides these modules. It is made again only for a new import or a new install. */
export async function bundleDependencies(
  setup: Setup,
  assets: Assets,
  paths: string[],
): Promise<Dependencies> {
  const key = JSON.stringify([setup.files.packagesVersion, setup.root, setup.jsx, setup.env])
  const known = bundles.get(key)
  if (known && paths.every((path) => known.paths.has(path))) return known

  // With what other pages use, or going between two pages would bundle again each time.
  const all = new Set([...(known?.paths ?? []), ...paths])
  const loaders = [...all].map(
    (path) => `${JSON.stringify(path)}: () => require(${JSON.stringify(`file:/${path}`)})`,
  )
  const verbatim: string[] = []
  const assetPaths: string[] = []
  const bundler = new Bundler()
  const outputs = await bundler
    .bundle(
      {
        setup,
        assets: { ...assets, file: (path) => (assetPaths.push(path), assets.file(path)) },
        virtual: new Map([[ENTRY, `globalThis.__latchDependencies = {${loaders.join()}}`]]),
        async replace(path) {
          if (!REACT_DOM.test(path)) return undefined
          const source = await setup.files.text(path)
          const names = new Set(source.match(/(?<=\brequire\()["'][\w-]+["'](?=\))/g))
          const required = [...names].map((name) => `${name}: () => require(${name})`)
          return `__latchVerbatim${verbatim.push(source) - 1}(module, exports, (name) => ({${required.join()}})[name]())`
        },
      },
      { dependencies: ENTRY },
      { format: 'iife' },
    )
    .finally(() => bundler.dispose())

  const script = outputs
    .get('dependencies.js')!
    .replace(
      /__latchVerbatim(\d+)/g,
      (_, index: number) =>
        `;((process) => (module, exports, require) => {${verbatim[index]}\n})({ env: { NODE_ENV: 'development' } })`,
    )
  const made = { script, style: outputs.get('dependencies.css'), assetPaths, paths: all }
  bundles.delete(key)
  bundles.set(key, made)
  if (bundles.size > KEPT_BUNDLES) bundles.delete(bundles.keys().next().value!)
  return made
}
