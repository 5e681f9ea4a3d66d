import { clone, type Cloning } from '../git/remote/clone'
import { openRepository } from '../git/repository'
import type { CloneRequest } from '../protocol/git'
import type { ImportReport } from '../protocol/workspace'
import type { WorkingCopy } from './grant'

/** Fills the first transaction of a new project, so a clone that fails or is cancelled leaves nothing. */
export async function cloneInto(
  copy: WorkingCopy,
  request: CloneRequest,
  cloning: Cloning,
): Promise<Omit<ImportReport, 'project'>> {
  const leftOut = await clone(openRepository(copy), request, cloning)
  cloning.onProgress({ label: 'Saving', done: 0 })
  return { files: copy.files.tree.files().length, leftOut }
}
