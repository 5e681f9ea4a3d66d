import { basename, dirname, joinPath } from '../../fs/path'
import { decodeText } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import type { Access } from '../../protocol/files'

/** What resolution reads. Paths have no leading slash, and the root is ''. */
export interface ModuleFiles {
  /** Follows symlinks. */
  kind(path: string): 'file' | 'folder' | undefined
  /** Called only for JSON that configures resolution. */
  text(path: string): string | undefined
  /** The path without symlinks. */
  real(path: string): string
}

const CONFIG = /^(package|.*[jt]sconfig.*)\.json$/
const MAX_LINKS = 40

/**
 * A tree as the resolver reads it. Resolution is synchronous, so manifests and symlinks are loaded first.
 * Keep `texts` between calls, and only those that changed are loaded again.
 */
export async function moduleFilesOf(
  tree: Tree,
  files: Pick<Access['files'], 'blobs'>,
  texts = new Map<string, string>(),
): Promise<ModuleFiles> {
  const all = tree.files()
  const sought = new Set<string>()
  let wanted = all.filter(([path, { mode }]) => mode === 'symlink' || CONFIG.test(basename(path)))
  while (wanted.length > 0) {
    const missing = wanted.map(([, { hash }]) => hash).filter((hash) => !texts.has(hash))
    const blobs = missing.length > 0 ? await files.blobs(missing) : []
    blobs.forEach((bytes, index) => texts.set(missing[index]!, decodeText(bytes)))

    const bases = wanted.flatMap(([, { hash }]) => namesExtendedBy(texts.get(hash)!))
    const fresh = new Set(bases.filter((name) => !CONFIG.test(name) && !sought.has(name)))
    for (const name of fresh) sought.add(name)
    wanted = fresh.size > 0 ? all.filter(([path]) => fresh.has(basename(path))) : []
  }

  function real(path: string, links = 0): string {
    let walked = ''
    for (const name of path.split('/')) {
      walked = joinPath(walked, name)
      const entry = tree.get(walked)
      if (entry?.mode === 'symlink' && links < MAX_LINKS) {
        walked = real(relativeTo(dirname(walked), texts.get(entry.hash)!), links + 1)
      }
    }
    return walked
  }

  return {
    real,
    text: (path) => texts.get(tree.get(real(path))?.hash ?? ''),
    kind(path) {
      const mode = tree.stat(real(path))?.mode
      if (!mode || mode === 'symlink') return undefined
      return mode === 'folder' ? 'folder' : 'file'
    },
  }
}

/** A tsconfig may extend a file of any name, and leave out its `.json`. */
function namesExtendedBy(config: string): string[] {
  const [, written = ''] = /"extends"\s*:\s*(\[[^\]]*|"[^"]*")/.exec(config) ?? []
  return Array.from(
    written.matchAll(/"([^"]*)"/g),
    ([, path]) => `${basename(path!).replace(/\.json$/, '')}.json`,
  )
}

/** Where a path leads from a folder. One that starts with a slash starts at the root. */
export function relativeTo(folder: string, path: string): string {
  let result = path.startsWith('/') ? '' : folder
  for (const name of path.split('/')) {
    if (name === '..') result = dirname(result)
    else if (name !== '' && name !== '.') result = joinPath(result, name)
  }
  return result
}

/** A folder, then each one above it. */
export function ancestors(folder: string): string[] {
  return folder === '' ? [''] : [folder, ...ancestors(dirname(folder))]
}
