import { hashBlob } from '../../fs/entry'
import { basename, isInNodeModules } from '../../fs/path'
import { isSecretPath } from '../../fs/secrets'
import { decodeText, encodeText } from '../../fs/text'
import { Tree } from '../../fs/tree'
import { Mirror, type Access } from '../../protocol/files'
import { moduleFilesOf, type ModuleFiles } from '../compile/module-files'
import { SHIPPED } from './shipped'

const PACKAGE_FOLDER = /^node_modules\/(@[^/]+\/)?[^/]+/

/** A grant's files, with the packages that come with Latch in place of any that are not installed. */
export class SiteFiles {
  tree = Tree.empty
  modules!: ModuleFiles
  /** Changes whenever anything under a `node_modules` does. */
  packagesVersion = ''
  usedSecrets = false
  private readonly files: Access['files']
  private readonly mirror = new Mirror()
  private readonly configTexts = new Map<string, string>()
  private readonly contents = new Map<string, { hash: string; bytes: Promise<Uint8Array> }>()
  private synced = Tree.empty
  private readonly watched = new Set<string>()

  constructor(files: Access['files']) {
    this.files = files
  }

  async sync(): Promise<void> {
    const stored = await this.mirror.sync(this.files)
    const touchesPackages = this.synced.diff(stored).some(({ path }) => isInNodeModules(path))
    const shipped = [...SHIPPED.keys()].filter((path) => !stored.stat(PACKAGE_FOLDER.exec(path)![0]))
    const tree = stored.apply(shipped.map((path) => ({ path, after: { mode: 'file', hash: path, size: 0 } })))
    const blobs = (hashes: readonly string[]) => Promise.all(hashes.map((hash) => this.load(hash)))
    this.modules = await moduleFilesOf(tree, { blobs }, this.configTexts)
    if (touchesPackages) this.packagesVersion = await digestOfPackages(stored)
    this.synced = stored
    this.tree = tree
    this.watched.clear()
  }

  /** A new or deleted file, JSON or a package can change a page without having been read for it. */
  async hasChanged(): Promise<boolean> {
    return this.synced
      .diff(await this.mirror.sync(this.files))
      .some(
        ({ path, before, after }) =>
          !before || !after || path.endsWith('.json') || isInNodeModules(path) || this.watched.has(path),
      )
  }

  has(path: string): boolean {
    return this.modules.kind(path) === 'file'
  }

  hash(path: string): string {
    return this.tree.get(this.modules.real(path))!.hash
  }

  read(path: string): Promise<Uint8Array> {
    this.markUsed(path)
    return this.peek(path)
  }

  /** Notes that something from a file goes into the page. */
  markUsed(path: string): void {
    this.usedSecrets ||= isSecretPath(this.modules.real(path))
  }

  /** Reads a file without counting it as used. */
  peek(path: string): Promise<Uint8Array> {
    const real = this.modules.real(path)
    const hash = this.hash(path)
    this.watched.add(real)
    if (isInNodeModules(real)) return this.load(hash)
    if (this.contents.get(real)?.hash !== hash) this.contents.set(real, { hash, bytes: this.load(hash) })
    return this.contents.get(real)!.bytes
  }

  async text(path: string): Promise<string> {
    return decodeText(await this.read(path))
  }

  /** The project's own pages, the likeliest front page first. */
  pages(): string[] {
    const rank = (path: string) => (basename(path) === 'index.html' ? 0 : 1000) + path.split('/').length
    return this.tree
      .files('', (path, isFolder) => isFolder && /^(node_modules|coverage|\..*)$/.test(basename(path)))
      .map(([path]) => path)
      .filter((path) => /\.html?$/i.test(path))
      .sort(
        (a, b) =>
          rank(a) - rank(b) ||
          Number(a.startsWith('dist/')) - Number(b.startsWith('dist/')) ||
          (a < b ? -1 : 1),
      )
  }

  private async load(hash: string): Promise<Uint8Array> {
    const shipped = SHIPPED.get(hash)
    return shipped ? encodeText(await shipped()) : (await this.files.blobs([hash]))[0]!
  }
}

async function digestOfPackages(tree: Tree): Promise<string> {
  const listing = tree.files().filter(([path]) => isInNodeModules(path))
  return hashBlob(encodeText(listing.map(([path, { hash }]) => path + hash).join()))
}
