import { BlobWriter, Uint8ArrayReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-native.js'
import type { Write } from '../fs/change'
import { isInNodeModules } from '../fs/path'
import { MAIN_COPY } from '../protocol/workspace'
import { GIT_DIR, type Project } from './project'

const UNIX_MODES = { file: 0o100644, executable: 0o100755, symlink: 0o120777, folder: 0o040755 }

/** The working files without `node_modules`, byte for byte. */
export async function exportProject(project: Project, withGit: boolean): Promise<Blob> {
  const snapshot = project.scratch()
  const copy = { files: snapshot.volume(MAIN_COPY), gitDir: snapshot.volume(GIT_DIR) }
  const files: Write[] = copy.files.tree
    .entries('', isInNodeModules)
    .map(([path, content]) => ({ path, content }))
  const gitDir = withGit ? await (await import('./git-service')).gitDirForExport(copy) : []

  const zip = new ZipWriter(new BlobWriter('application/zip'), { useWebWorkers: false })
  for (const { path, content } of [...files, ...gitDir.map((it) => ({ ...it, path: `.git/${it.path}` }))]) {
    if (!content) continue
    const mode = content instanceof Uint8Array ? 'file' : content.mode
    const options = { unixMode: UNIX_MODES[mode], directory: mode === 'folder' }
    const bytes =
      content instanceof Uint8Array ? content : content.hash && (await snapshot.blobs.get(content.hash))
    await zip.add(path, bytes ? new Uint8ArrayReader(bytes) : undefined, options)
  }
  return zip.close()
}
