import { addRemote } from 'isomorphic-git'
import { checkProjectSize } from '../../fs/limits'
import type { CloneRequest } from '../../protocol/git'
import { remoteUrl } from '../../protocol/git-url'
import type { LeftOut } from '../../protocol/workspace'
import { attributesFirst, writeWorkingFiles } from '../checkout'
import { isLfsPointer } from '../conversion'
import { writeIndex } from '../index-state'
import { readCommit } from '../objects'
import { advanceHead, checkRefName, readRef } from '../refs'
import { writeGitFiles, type Repository } from '../repository'
import { createRepository } from '../setup'
import { diffTrees, EMPTY_TREE, type ItemEdit } from '../trees'
import { setUpstream } from './remotes'
import { connect, type Network } from './transport'

export interface Cloning extends Omit<Network, 'accessTo'> {
  /** Moves what has been written so far out of memory. */
  unload(): Promise<unknown>
}

const SLICE_FILES = 2000

/** Fills an empty repository, and names what a clone cannot bring. */
export async function clone(
  repo: Repository,
  { url: written, access, branch: asked, history }: CloneRequest,
  cloning: Cloning,
): Promise<LeftOut[]> {
  const { onProgress, signal } = cloning
  const url = remoteUrl(written).href
  if (asked) checkRefName(asked, 'branch')
  await createRepository(repo)
  await addRemote({ ...repo.iso, remote: 'origin', url })
  onProgress({ label: 'Connecting', done: 0 })
  const transport = await connect(
    { name: 'origin', url },
    { accessTo: async () => access, onProgress, signal },
  )
  const usual = await transport.fetch(
    repo,
    history === 'latest'
      ? { branch: asked || 'HEAD', depth: { total: 1 } }
      : { branch: asked || undefined, depth: 'new' },
  )

  const branch = asked || usual || 'main'
  checkRefName(branch, 'branch')
  await writeGitFiles(repo, { HEAD: `ref: refs/heads/${branch}\n` })
  await setUpstream(repo, branch, { remote: 'origin', branch })
  const id = await readRef(repo, `refs/remotes/origin/${branch}`)
  if (!id) return []

  const { tree } = await readCommit(repo, id)
  const leftOut = await checkOut(repo, await diffTrees(repo, EMPTY_TREE, tree), cloning)
  await writeIndex(repo, { tree, conflicts: [] })
  await advanceHead(repo, id, `clone: from ${url}`)
  return leftOut
}

/** A slice at a time, so that the files are never all in memory. */
async function checkOut(repo: Repository, files: ItemEdit[], cloning: Cloning): Promise<LeftOut[]> {
  const ordered = attributesFirst(files).flat()
  const leftOut: LeftOut[] = []
  let size = 0
  for (let done = 0; done < ordered.length; done += SLICE_FILES) {
    cloning.signal.throwIfAborted()
    cloning.onProgress({ label: 'Checking out', done, total: ordered.length })
    const slice = ordered.slice(done, done + SLICE_FILES)
    await writeWorkingFiles(repo, slice)
    for (const { path } of slice) {
      const bytes = await repo.files.read(path)
      size += bytes?.length ?? 0
      if (!bytes)
        leftOut.push({ path, reason: 'a submodule: its folder is empty, and commits keep it as it is' })
      else if (isLfsPointer(bytes))
        leftOut.push({ path, reason: 'stored in Git LFS: the file here is its pointer' })
    }
    checkProjectSize(done + slice.length, size)
    await cloning.unload()
  }
  return leftOut
}
