import type { Entry } from '../../fs/entry'
import { dirname, isInNodeModules, joinPath } from '../../fs/path'
import { TextCache } from '../../fs/text-cache'
import { Tree } from '../../fs/tree'
import { isScript, type OpenFile } from '../../protocol/code'
import type { GrantFiles } from '../grant-files'

const MAX_FILE_BYTES = 8 * 1024 * 1024
const MAX_LINKS = 8
const PACKAGE = /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/
const DECLARES = /\.d\.[cm]?ts$|(^|\/)package\.json$/

/** Thrown through TypeScript's callers to start a job again, once what it lacked has been fetched. */
class NotFetched extends Error {}

/** A grant's files for code that cannot wait. What a job asks for and lacks is fetched, and the job runs again. */
export class Disk {
  tree = Tree.empty
  /** Goes up whenever an import might lead somewhere else than before. */
  layout = 0
  /** Goes up whenever any file may differ. */
  revision = 0
  /** By hash. Undefined for a binary file. */
  private readonly texts = new Map<string, string | undefined>()
  private readonly lacking = new Map<string, Entry>()
  private unsaved: (OpenFile & { version: string }) | undefined

  show(tree: Tree, unsaved?: OpenFile): void {
    const changes = this.tree.diff(tree)
    for (const { before } of changes) if (before) this.texts.delete(before.hash)
    const movesImports = changes.some(({ path, before, after }) => {
      if (before?.mode === 'symlink' || after?.mode === 'symlink' || path.endsWith('.json')) return true
      return isScript(path) && (!before || !after)
    })
    if (movesImports) this.layout++
    const shown = [this.tree, this.unsaved]
    this.tree = tree
    const stored = unsaved && this.texts.get(tree.get(unsaved.path)?.hash ?? '')
    if (!unsaved || unsaved.text === stored) this.unsaved = undefined
    else if (unsaved.path !== this.unsaved?.path || unsaved.text !== this.unsaved.text) {
      this.unsaved = { path: unsaved.path, text: unsaved.text, version: `unsaved ${this.revision}` }
    }
    if (shown[0] !== tree || shown[1] !== this.unsaved) this.revision++
  }

  async run<Result>(grant: GrantFiles, job: () => Result): Promise<Result> {
    for (;;) {
      try {
        const result = job()
        this.requireAll()
        return result
      } catch (error) {
        if (this.lacking.size === 0) throw error
      }
      const wanted = [...this.lacking]
      this.lacking.clear()
      // A package's declarations import each other, so they come in one trip.
      const packages = new Set(
        wanted.flatMap(([path]) => (path.endsWith('.json') ? [] : (PACKAGE.exec(path)?.[0] ?? []))),
      )
      const siblings = [...packages].flatMap((root) =>
        this.tree.files(root, (path, isFolder) =>
          isFolder ? path.endsWith('/node_modules') : !DECLARES.test(path),
        ),
      )
      // Whatever was worked out without these files is wrong.
      this.layout++
      await this.fetch([...wanted, ...siblings], grant)
    }
  }

  async fetch(files: readonly (readonly [string, Entry])[], grant: GrantFiles): Promise<void> {
    const entries = files
      .map(([, entry]) => entry)
      .filter(({ hash, size }) => size <= MAX_FILE_BYTES && !this.texts.has(hash))
    const loaded = new TextCache()
    await loaded.load(entries, grant.blobs)
    for (const { hash } of entries) this.texts.set(hash, loaded.get(hash))
  }

  /** Call it before costly work, which would be wasted if a file is still lacking. */
  requireAll(): void {
    if (this.lacking.size > 0) throw new NotFetched()
  }

  stat(path: string): Entry | undefined {
    return this.tree.stat(this.realPath(path))
  }

  read(written: string): string | undefined {
    const path = this.realPath(written)
    return path === this.unsaved?.path ? this.unsaved.text : this.stored(path)
  }

  version(written: string): string {
    const path = this.realPath(written)
    return path === this.unsaved?.path ? this.unsaved.version : (this.tree.get(path)?.hash ?? '')
  }

  /** Follows the symlinks by which a workspace's packages are installed. */
  realPath(path: string, links = 0): string {
    if (!isInNodeModules(path) || this.tree.stat(path)?.mode === 'file' || links === MAX_LINKS) return path
    let link = path
    while (link && !this.tree.stat(link)) link = dirname(link)
    const target = this.tree.get(link)?.mode === 'symlink' ? this.stored(link) : undefined
    return target
      ? this.realPath(joinRelative(dirname(link), target + path.slice(link.length)), links + 1)
      : path
  }

  private stored(path: string): string | undefined {
    const entry = this.tree.get(path)
    if (!entry?.hash || entry.size > MAX_FILE_BYTES) return undefined
    if (!this.texts.has(entry.hash)) this.lacking.set(path, entry)
    return this.texts.get(entry.hash)
  }
}

/** Unlike `normalizePath` it never throws: what climbs out of the project is a path that no file has. */
export function joinRelative(folder: string, relative: string): string {
  return relative.split('/').reduce((path, name) => {
    if (name === '..' && path !== '' && !path.startsWith('..')) return dirname(path)
    return name === '' || name === '.' ? path : joinPath(path, name)
  }, folder)
}

/** The folders that hold a path, nearest first, down to the root. */
export const foldersAbove = (path: string): string[] =>
  path === '' ? [] : [dirname(path), ...foldersAbove(dirname(path))]
