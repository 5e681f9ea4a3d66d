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
  const missing = tree
    .files()
    .filter(
      ([path, { mode, hash }]) => (mode === 'symlink' || CONFIG.test(basename(path))) && !texts.has(hash),
    )
    .map(([, { hash }]) => hash)
  if (missing.length > 0) {
    for (const [index, bytes] of (await files.blobs(missing)).entries()) {
      texts.set(missing[index]!, decodeText(bytes))
    }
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
