import type { Write } from '../fs/change'
import { FOLDER } from '../fs/entry'
import { looseId, loosePath, toLoose, withHeader } from './file-system'
import { encodeIndex, type IndexRow } from './index-file'
import { INDEX_STATE, readIndex } from './index-state'
import { readObject } from './objects'
import type { Repository } from './repository'
import { decodeTree, listFiles } from './trees'

/**
 * The stored blobs that git has no other copy of. Every tree that was made here is a loose object, the
 * index included, and a packed tree came with its blobs.
 */
export async function borrowedBlobs(repo: Repository): Promise<Set<string>> {
  const { conflicts } = await readIndex(repo)
  const ids = new Set(
    conflicts.flatMap(({ base, ours, theirs }) => [base, ours, theirs].map((item) => item?.id ?? '')),
  )
  for (const [path] of repo.gitDir.tree.files('objects')) {
    const id = looseId(path)
    const object = id ? await readObject(repo, id) : undefined
    if (object?.type === 'tree') for (const item of decodeTree(object.body).values()) ids.add(item.id)
  }
  return new Set([...ids].filter((id) => repo.gitDir.blobs.has(id)))
}

/** `.git` as native git wants it, but for the blobs in `except`. */
export async function exportGitDir(
  repo: Repository,
  except: ReadonlySet<string> = new Set(),
): Promise<Write[]> {
  const { tree, blobs } = repo.gitDir
  const writes: Write[] = [{ path: 'index', content: await encodeIndex(await indexRows(repo)) }]
  for (const [path, { hash, mode }] of tree.files()) {
    if (path === INDEX_STATE || mode === 'folder') continue
    writes.push({ path, mode, content: await blobs.get(hash) })
  }
  for (const id of await borrowedBlobs(repo)) {
    if (except.has(id) || tree.get(loosePath(id))) continue
    writes.push({ path: loosePath(id), content: toLoose(withHeader('blob', await blobs.get(id))) })
  }
  // Git does not recognise a repository without these, even if they are empty.
  for (const path of ['objects', 'refs'])
    if (tree.files(path).length === 0) writes.push({ path, content: FOLDER })
  return writes
}

export async function indexRows(repo: Repository): Promise<IndexRow[]> {
  const { tree, conflicts } = await readIndex(repo)
  const conflicted = new Set(conflicts.map(({ path }) => path))
  const settled = (await listFiles(repo, tree)).filter(({ path }) => !conflicted.has(path))
  const sides = conflicts.flatMap(({ path, base, ours, theirs }) =>
    [base, ours, theirs].flatMap((item, side) => (item ? [{ path, item, stage: side + 1 }] : [])),
  )
  return [...settled.map((row) => ({ ...row, stage: 0 })), ...sides]
}
