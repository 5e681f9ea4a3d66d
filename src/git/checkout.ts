import type { Write } from '../fs/change'
import { FOLDER } from '../fs/entry'
import { checkFileSize, checkProjectSize } from '../fs/limits'
import { basename, isInGitDir } from '../fs/path'
import { Conversion } from './conversion'
import { readBlob } from './objects'
import type { Repository } from './repository'
import type { ItemEdit } from './trees'

/** Makes the working files match, whatever they hold now. */
export async function writeWorkingFiles(repo: Repository, edits: readonly ItemEdit[]): Promise<void> {
  const { files } = repo
  // A submodule's folder may hold the user's files, which stay.
  const removals = edits.filter(({ after }) => !after).map(({ path }) => ({ path, content: null }))
  await files.apply(removals)

  // Attributes first, since they decide how the rest is written.
  const isAttributes = ({ path }: ItemEdit) => basename(path) === '.gitattributes'
  for (const group of [edits.filter(isAttributes), edits.filter((edit) => !isAttributes(edit))]) {
    const conversion = new Conversion(repo)
    const writes: Write[] = []
    let total = 0
    for (const { path, after } of group) {
      if (!after) continue
      checkPath(path)
      const { mode, id } = after
      if (mode === 'submodule' || mode === 'folder') {
        writes.push({ path, content: FOLDER })
        continue
      }
      const blob = await readBlob(repo, id)
      checkFileSize(path, blob.length)
      checkProjectSize(writes.length + 1, (total += blob.length))
      const bytes = mode === 'symlink' ? blob : await conversion.toWorking(path, blob)
      const isStored = bytes === blob && files.blobs.has(id)
      writes.push(
        isStored ? { path, content: { mode, hash: id, size: blob.length } } : { path, content: bytes, mode },
      )
    }
    await files.apply(writes)
  }
}

/** A tree comes from someone else, and the project may be exported to a disk. */
function checkPath(path: string): void {
  if (isInGitDir(path.replaceAll('\\', '/')) || /(^|[/\\])\.{0,2}([/\\]|$)/.test(path)) {
    throw new Error(
      `The repository holds the unsafe path ${JSON.stringify(path)}, so it was not checked out.`,
    )
  }
}
