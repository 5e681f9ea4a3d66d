import { inBatches } from '../fs/batches'
import { copyBlobs } from '../fs/blobs'
import type { Entry } from '../fs/entry'
import { isInNodeModules, joinPath } from '../fs/path'
import { release } from '../fs/release'
import type { Tree } from '../fs/tree'
import { MAIN_COPY } from '../protocol/workspace'
import type { Project } from './project'
import { GIT_DIR } from './volumes'
import { ZipWriter } from './zip-writer'

/** The working files without `node_modules`, byte for byte. */
export async function exportProject(project: Project, withGit: boolean): Promise<Blob> {
  const snapshot = project.scratch()
  const copy = { files: snapshot.volume(MAIN_COPY), gitDir: snapshot.volume(GIT_DIR) }
  const zip = new ZipWriter()

  async function addAll(entries: Iterable<[path: string, entry: Entry]>): Promise<void> {
    for (const batch of inBatches(entries, ([, { size }]) => size)) {
      const hashes = batch.flatMap(([, { hash }]) => hash || [])
      const { copies, whole } = await copyBlobs(snapshot.blobs, hashes)
      for (const [path, { mode, hash }] of batch) zip.add(path, mode, copies.get(hash) ?? new Uint8Array())
      release(whole)
    }
  }

  await addAll(exportedEntries(copy.files.tree))
  const gitDir = withGit ? await (await import('./git-service')).gitDirForExport(copy) : []
  for (const { path, content } of gitDir) {
    if (content instanceof Uint8Array) zip.add(`.git/${path}`, 'file', content)
    else if (content) await addAll([[`.git/${path}`, content]])
  }
  return zip.finish()
}

/** One at a time, since a list of them all would take more memory than the tree does. */
function* exportedEntries(tree: Tree, folder = ''): Generator<[path: string, entry: Entry]> {
  for (const [name, entry] of tree.children(folder)) {
    if (isInNodeModules(name)) continue
    const path = joinPath(folder, name)
    if (entry.mode !== 'folder' || tree.get(path)) yield [path, entry]
    if (entry.mode === 'folder') yield* exportedEntries(tree, path)
  }
}
