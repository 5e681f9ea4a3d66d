import crc32 from 'crc-32'
import type { Write } from '../../fs/change'
import { formatBytes } from '../../fs/limits'
import { basename, extension, isWithin, joinPath } from '../../fs/path'
import { encodeText } from '../../fs/text'
import type { Invocation, OnOutput } from '../../protocol/engine'
import type { Access } from '../../protocol/files'
import { folderOf } from '../../protocol/preview'
import type { Assets } from './assets'
import { Bundler, problemsIn } from './bundler'
import { compileHtml, type Wanted } from './html'
import { setUp, type Setup } from './setup'
import { SiteFiles } from './site-files'
import { needsWebContainer } from './vite-config'

/** `vite build`: index.html and all that it needs, minified, in place of what `dist` held. */
export async function viteBuild(
  { argv, cwd }: Invocation,
  access: Access['files'],
  onOutput: OnOutput,
): Promise<number> {
  try {
    const options = argv.slice(2).join(' ')
    const [known, base] = /^(?:--base[= ](\S+))?$/.exec(options) ?? []
    if (known === undefined) throw needsWebContainer(`This is vite build ${options}`)
    const files = new SiteFiles(access)
    await files.sync()
    const setup = await setUp(files, folderOf(cwd), 'production', base)
    const { outDir, root, publicDir, warnings } = setup
    if (outDir === root || !isWithin(outDir, root) || isWithin(publicDir, outDir)) {
      throw new Error('build.outDir is emptied first, so it must be a folder of its own inside the site.')
    }
    for (const warning of warnings) onOutput('stderr', `${warning}\n`)

    const built = await buildSite(setup)
    const writes: Write[] = [...built].map(([path, content]) => ({ path: joinPath(outDir, path), content }))
    const old = files.tree.entries(outDir).map(([path]) => ({ path, content: null }))
    await access.apply([...old, ...writes])
    const sizes = [...built].map(
      ([path, content]) => `${joinPath(outDir, path)}  ${formatBytes(content.length)}\n`,
    )
    onOutput('stdout', `${sizes.join('')}Built with the embedded engine.\n`)
    return 0
  } catch (error) {
    onOutput('stderr', `${problemsIn(error).join('\n')}\n`)
    return 1
  }
}

/** By path within the site. */
async function buildSite(setup: Setup): Promise<Map<string, Uint8Array>> {
  const { files, root, publicDir, base } = setup
  const page = joinPath(root, 'index.html')
  if (!files.has(page)) throw new Error(`There is no ${page} to build.`)

  const copies = new Map(
    files.tree.files(publicDir).map(([path]) => [path, path.slice(publicDir.length + 1)]),
  )
  const built = new Map<string, Uint8Array>()
  const named = (path: string, hash: string, kind: string) =>
    `assets/${basename(path)
      .replace(/\.[^.]*$/, '')
      .replace(/[^\w-]/g, '_')}-${hash.slice(0, 8)}.${kind}`
  const assets: Assets = {
    file(path) {
      if (!copies.has(path)) copies.set(path, named(path, files.hash(path), extension(path)))
      return base + encodeURI(copies.get(path)!)
    },
    made(name, kind, text) {
      // A relative URL in a style sheet starts from the sheet's own folder.
      const content = encodeText(
        kind === 'css' && base === './' ? text.replace(/(?<=url\(["']?)\.\//g, '../') : text,
      )
      const path = named(name, (crc32.buf(content) >>> 0).toString(16), kind)
      built.set(path, content)
      return base + path
    },
  }
  const bundler = new Bundler()
  const bundle = async ({ entries, ...wanted }: Wanted) => ({
    outputs: await bundler.bundle({ setup, assets, ...wanted }, entries, { format: 'esm' }),
  })
  const html = await compileHtml(setup, assets, page, bundle, (code) => code).finally(() => bundler.dispose())
  for (const [path, name] of copies) built.set(name, await files.read(path))
  return built.set('index.html', encodeText(html))
}
