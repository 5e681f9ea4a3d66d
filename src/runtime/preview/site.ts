import { LEAST_UPPER_BOUND, originalPositionFor, TraceMap } from '@jridgewell/trace-mapping'
import { basename, isInGitDir, joinPath } from '../../fs/path'
import { isSecretPath } from '../../fs/secrets'
import type { Access } from '../../protocol/files'
import type { Compiled, Resource, SiteApi } from '../../protocol/preview'
import { fileAt, type Assets } from './assets'
import { Bundler, problemsIn } from './bundler'
import { bundleDependencies, dependencyStandIn } from './dependencies'
import { compileHtml, type Bundled, type Wanted } from './html'
import { withLoopGuards } from './loop-guard'
import { mediaTypeOf } from './media-types'
import { likelyFolder, setUp, type Setup } from './setup'
import { SiteFiles } from './site-files'

const BUNDLE_NAME = '(page)'

/** Compiles a project's pages for the preview. */
export function openSite(access: Access['files']): SiteApi & { dispose(): Promise<void> } {
  const files = new SiteFiles(access)
  const bundler = new Bundler()
  let queue: Promise<unknown> = Promise.resolve()
  let setup: Setup | undefined
  let sourceMap: string | TraceMap | undefined

  function inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = queue.then(job)
    queue = result.catch(() => {})
    return result
  }

  async function compile(address: string, folder: string | undefined): Promise<Compiled> {
    await files.sync()
    const [front] = files.pages().filter((page) => !folder || page.startsWith(`${folder}/`))
    if (!front) return { kind: 'empty' }
    const site = (setup = await setUp(files, folder ?? likelyFolder(files, front), 'development'))
    const path = pageAt(site, address, front)
    if (!path) return { kind: 'failed', errors: [`There is no page at ${address}.`] }

    const assetPaths = new Set<string>()
    const made: Resource[] = []
    const idOf = (file: string) => `blob:latch/${files.hash(file)}${mediaTypeOf(file).replace(/\W/g, '')};`
    const assets: Assets = {
      file: (file) => (assetPaths.add(file), idOf(file)),
      made(name, kind, content) {
        const id = `blob:latch/${made.length};`
        const type = `${mediaTypeOf(kind)};charset=utf-8`
        made.push({ id, name: name === path ? BUNDLE_NAME : name, type, content })
        return id
      },
    }
    let dependencies = ''
    async function bundle(wanted: Wanted): Promise<Bundled> {
      const { outputs, imported } = await bundleSource(site, assets, wanted)
      if (imported.length === 0) return { outputs }
      const packages = await bundleDependencies(site, assets, imported)
      for (const file of packages.assetPaths) assets.file(file)
      dependencies = packages.script
      return { outputs, baseStyle: packages.style && assets.made('node_modules', 'css', packages.style) }
    }
    const html = await compileHtml(site, assets, path, bundle, (code) => withLoopGuards(code, 'script'))
    const held = await Promise.all(
      Array.from(assetPaths, async (name) => ({
        id: idOf(name),
        name,
        type: mediaTypeOf(name),
        content: await blobOf(name),
      })),
    )
    return {
      kind: 'page',
      page: { html, resources: [...held, ...made], dependencies },
      warnings: site.warnings,
    }
  }

  /** Leaves out the modules of packages, and says which they are. */
  async function bundleSource(site: Setup, assets: Assets, { entries, ...wanted }: Wanted) {
    const imported: string[] = []
    const standIn = (path: string) => (imported.push(path), dependencyStandIn(path))
    const outputs = await bundler.bundle({ setup: site, assets, ...wanted, standIn }, entries, {
      format: 'esm',
      sourcemap: 'external',
      sourcesContent: false,
    })
    sourceMap = outputs.get('main.js.map')
    outputs.set('main.js', withLoopGuards(outputs.get('main.js') ?? '', 'module'))
    return { outputs, imported }
  }

  const blobOf = async (path: string) =>
    new Blob([(await files.read(path)) as Uint8Array<ArrayBuffer>], { type: mediaTypeOf(path) })

  return {
    compile: (address, folder) =>
      inTurn(() => compile(address, folder)).catch((error: unknown) => ({
        kind: 'failed',
        errors: problemsIn(error),
      })),
    isStale: () => inTurn(() => files.hasChanged()),
    async file(address, as) {
      const path = setup && fileAt(setup, address)
      // Vite's own server refuses these too.
      if (!path || isSecretPath(files.modules.real(path)) || isInGitDir(path)) return undefined
      if (as === 'data') return blobOf(path)
      return new Blob([withLoopGuards(await files.text(path), 'script')], {
        type: 'text/javascript;charset=utf-8',
      })
    },
    locate: (trace) =>
      trace.replace(/\(page\):([1-9]\d*):(\d+)/g, (position, line: string, column: string) => {
        if (!sourceMap) return position
        if (typeof sourceMap === 'string') sourceMap = new TraceMap(sourceMap)
        // The guards have moved columns, so only the line is given.
        const at = { line: Number(line), column: Number(column) }
        const before = originalPositionFor(sourceMap, at)
        const found = before.source
          ? before
          : originalPositionFor(sourceMap, { ...at, bias: LEAST_UPPER_BOUND })
        return found.source ? `${found.source.replace(/(\.html?)\.\d+\.js$/, '$1')}:${found.line}` : position
      }),
    usedSecrets: () => files.usedSecrets,
    dispose: () => inTurn(() => bundler.dispose()),
  }
}

/** As a dev server would: a folder has an index, `.html` may be left out, and a route gets the front page. */
function pageAt(setup: Setup, address: string, front: string): string | undefined {
  const path = address.replace(/[?#].*/s, '')
  const found = [path, `${path}/index.html`, `${path}.html`]
    .map((it) => fileAt(setup, it.replace(/\/+/g, '/')))
    .find((it) => it && /\.html?$/i.test(it))
  if (found || basename(path).includes('.')) return found
  const index = joinPath(setup.root, 'index.html')
  return setup.files.has(index) ? index : front
}
