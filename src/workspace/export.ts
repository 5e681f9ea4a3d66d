import type { Write } from '../fs/change'
import { isInNodeModules } from '../fs/path'
import { MAIN_COPY } from '../protocol/workspace'
import type { Project } from './project'
import { GIT_DIR } from './volumes'
import { ZipWriter } from './zip-writer'

/** The working files without `node_modules`, byte for byte. */
export async function exportProject(project: Project, withGit: boolean): Promise<Blob> {
  const snapshot = project.scratch()
  const copy = { files: snapshot.volume(MAIN_COPY), gitDir: snapshot.volume(GIT_DIR) }
  const files: Write[] = copy.files.tree
    .entries('', isInNodeModules)
    .map(([path, content]) => ({ path, content }))
  const gitDir = withGit ? await (await import('./git-service')).gitDirForExport(copy) : []

  const zip = new ZipWriter()
  for (const { path, content } of [...files, ...gitDir.map((it) => ({ ...it, path: `.git/${it.path}` }))]) {
    if (content instanceof Uint8Array) zip.add(path, 'file', content)
    else if (content)
      zip.add(path, content.mode, content.hash ? await snapshot.blobs.get(content.hash) : new Uint8Array())
  }
  return zip.finish()
}
