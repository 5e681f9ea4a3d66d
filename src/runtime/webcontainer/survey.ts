import type { FileSystemAPI } from '@webcontainer/api'
import type { Change } from '../../fs/change'
import { FOLDER, hashBlob, type Entry } from '../../fs/entry'
import { basename, dirname, isInGitDir, isInNodeModules, joinPath } from '../../fs/path'
import type { Tree } from '../../fs/tree'

/** Starts the names of our own files in the container. */
export const OWN_PREFIX = '.latch-'

export const isMirrored = (path: string): boolean =>
  !isInNodeModules(path) && !isInGitDir(path) && !path.startsWith(OWN_PREFIX)

type Kind = 'file' | 'folder' | 'other'

type Found = Change & { bytes?: Uint8Array }

/** One look at what the container holds. It has no `stat`, so a path's kind comes from its folder's listing. */
export class Survey {
  private readonly found = new Map<string, Found>()
  private readonly visited = new Set<string>()
  private readonly listings = new Map<string, Promise<Map<string, Kind>>>()
  private readonly fs: FileSystemAPI
  private readonly agreed: Tree

  constructor(fs: FileSystemAPI, agreed: Tree) {
    this.fs = fs
    this.agreed = agreed
  }

  async changesAt(paths: string[]): Promise<Found[]> {
    await Promise.all(paths.map((path) => this.visit(path)))
    return [...this.found.values()]
  }

  private async visit(path: string): Promise<void> {
    if (this.visited.has(path) || !isMirrored(path)) return
    this.visited.add(path)
    const known = this.agreed.stat(path)
    const kind = path === '' ? 'folder' : (await this.list(dirname(path))).get(basename(path))
    if (kind === 'other' || (kind && known?.mode === 'symlink')) return

    if (known && kind !== (known.mode === 'folder' ? 'folder' : 'file')) {
      for (const [gone, before] of this.agreed.entries(path, (it) => !isMirrored(it))) {
        this.found.set(gone, { path: gone, before, after: undefined })
      }
    }
    if (kind === 'file') await this.readFile(path)
    if (kind !== 'folder') return
    const names = [...(await this.list(path)).keys()]
    if (path && names.length === 0 && this.agreed.get(path)?.mode !== 'folder') {
      this.found.set(path, { path, before: this.agreed.get(path), after: FOLDER })
    }
    const knownNames = this.agreed.children(path).map(([name]) => name)
    await Promise.all([...names, ...knownNames].map((name) => this.visit(joinPath(path, name))))
  }

  private async readFile(path: string): Promise<void> {
    const bytes = await this.fs.readFile(path)
    const before = this.agreed.get(path)
    const mode = before?.mode === 'executable' ? 'executable' : 'file'
    const after: Entry = { mode, hash: await hashBlob(bytes), size: bytes.length }
    if (after.hash !== before?.hash) this.found.set(path, { path, before, after, bytes })
  }

  /** Empty for a path that is no folder. Any other failure throws, so that it is never taken for a deletion. */
  private list(folder: string): Promise<Map<string, Kind>> {
    const read = async () => {
      const exists = folder === '' || (await this.list(dirname(folder))).get(basename(folder)) === 'folder'
      const entries = exists ? await this.fs.readdir(folder || '.', { withFileTypes: true }) : []
      return new Map(
        entries.map((it) => [it.name, it.isFile() ? 'file' : it.isDirectory() ? 'folder' : 'other'] as const),
      )
    }
    if (!this.listings.has(folder)) this.listings.set(folder, read())
    return this.listings.get(folder)!
  }
}
