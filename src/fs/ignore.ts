import ignore, { type Ignore } from 'ignore'
import type { Entry } from './entry'
import { basename, dirname, isInGitDir, joinPath } from './path'
import { decodeText } from './text'
import type { Tree } from './tree'

type ReadBlobs = (hashes: string[]) => Promise<Uint8Array[]>

/** Lists what a search should cover: no dependencies, no `.git`, and nothing that a `.gitignore` lists. */
export class SearchableFiles {
  /** By the hash of a `.gitignore`. Each also remembers its answers, which makes the next listing quick. */
  private rules = new Map<string, Ignore>()
  private last: { tree: Tree; root: string; files: [string, Entry][] } | undefined

  /** Sorted by path. A `root` that is itself ignored is listed all the same: it was asked for by name. */
  async list(tree: Tree, readBlobs: ReadBlobs, root = ''): Promise<readonly [path: string, entry: Entry][]> {
    const known = this.last?.root === root ? this.last : undefined
    const changes = known?.tree.diff(tree)
    const onlyEdits = changes?.every(
      ({ path, before, after }) => before?.hash && after?.hash && !isRules(path),
    )
    const files =
      known && onlyEdits ? withEdits(known.files, changes ?? []) : await this.walk(tree, readBlobs, root)
    this.last = { tree, root, files }
    return files
  }

  private async walk(tree: Tree, readBlobs: ReadBlobs, root: string): Promise<[string, Entry][]> {
    const all = tree.files(root, (path, isFolder) => isFolder && isNeverSearched(basename(path)))
    const above = root
      .split('/')
      .map((_, depth, names) => joinPath(names.slice(0, depth).join('/'), '.gitignore'))
    const hashes = new Map<string, string>()
    for (const path of [...above, ...all.map(([it]) => it).filter(isRules)]) {
      const hash = tree.get(path)?.hash
      if (hash) hashes.set(dirname(path), hash)
    }
    await this.load([...new Set(hashes.values())], readBlobs)

    const isIgnored = (path: string) => this.isIgnored(path, dirname(path), hashes)
    const keepsAll = root !== '' && isIgnored(tree.get(root)?.hash ? root : `${root}/`)
    return (keepsAll ? all : all.filter(([path]) => !isIgnored(path))).sort(([a], [b]) => (a < b ? -1 : 1))
  }

  /** The deepest `.gitignore` that has an opinion decides. `hashes` has each one's, by its folder. */
  private isIgnored(path: string, folder: string, hashes: ReadonlyMap<string, string>): boolean {
    const rules = this.rules.get(hashes.get(folder) ?? '')
    const relative = path.slice(folder ? folder.length + 1 : 0)
    const verdict = rules && ignore.isPathValid(relative) ? rules.test(relative) : undefined
    if (verdict?.ignored || verdict?.unignored) return verdict.ignored
    return folder !== '' && this.isIgnored(path, dirname(folder), hashes)
  }

  private async load(hashes: string[], readBlobs: ReadBlobs): Promise<void> {
    const missing = hashes.filter((hash) => !this.rules.has(hash))
    const blobs = missing.length > 0 ? await readBlobs(missing) : []
    missing.forEach((hash, index) => {
      this.rules.set(hash, ignore({ ignorecase: false }).add(decodeText(blobs[index]!)))
    })
  }
}

const isRules = (path: string): boolean => basename(path) === '.gitignore'

const isNeverSearched = (name: string): boolean => name === 'node_modules' || isInGitDir(name)

function withEdits(files: [string, Entry][], edits: { path: string; after?: Entry }[]): [string, Entry][] {
  if (edits.length === 0) return files
  const edited = new Map(edits.map(({ path, after }) => [path, after]))
  return files.map((file) => (edited.has(file[0]) ? [file[0], edited.get(file[0])!] : file))
}
