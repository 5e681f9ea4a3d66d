import { addRemote } from 'isomorphic-git'
import type { CloneRequest } from '../../protocol/git'
import { remoteUrl } from '../../protocol/git-url'
import type { LeftOut } from '../../protocol/workspace'
import { writeWorkingFiles } from '../checkout'
import { isLfsPointer } from '../conversion'
import { writeIndex } from '../index-state'
import { readCommit } from '../objects'
import { advanceHead, checkRefName, readRef } from '../refs'
import { writeGitFiles, type Repository } from '../repository'
import { createRepository } from '../setup'
import { diffTrees, EMPTY_TREE } from '../trees'
import { setUpstream } from './remotes'
import { connect, type Network } from './transport'

/** Fills an empty repository, and names what a clone cannot bring. */
export async function clone(
  repo: Repository,
  { url: written, access, branch: asked, history }: CloneRequest,
  { onProgress, signal }: Omit<Network, 'accessTo'>,
): Promise<LeftOut[]> {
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

  signal.throwIfAborted()
  onProgress({ label: 'Checking out', done: 0 })
  const { tree } = await readCommit(repo, id)
  const files = await diffTrees(repo, EMPTY_TREE, tree)
  await writeWorkingFiles(repo, files)
  await writeIndex(repo, { tree, conflicts: [] })
  await advanceHead(repo, id, `clone: from ${url}`)

  const leftOut: LeftOut[] = []
  for (const { path } of files) {
    const bytes = await repo.files.read(path)
    if (!bytes)
      leftOut.push({ path, reason: 'a submodule: its folder is empty, and commits keep it as it is' })
    else if (isLfsPointer(bytes))
      leftOut.push({ path, reason: 'stored in Git LFS: the file here is its pointer' })
  }
  return leftOut
}
