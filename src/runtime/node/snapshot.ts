import type { Entry } from '../../fs/entry'
import { dirname, isInNodeModules, joinPath } from '../../fs/path'
import { encodeText } from '../../fs/text'
import { Tree } from '../../fs/tree'
import { Mirror, type Access } from '../../protocol/files'
import { bucketOf, BUCKETS, type Bucket, type Listing, type Snapshot } from './snapshot-format'

type Files = Pick<Access['files'], 'sync' | 'blobs'>
type Folder = [path: string, children: [name: string, entry: Entry][]]

interface Taken {
  tree: Tree
  snapshot: Snapshot
}

/** Makes snapshots of what a grant sees, each at the cost of its difference from the one before. */
export class Snapshots {
  private readonly mirror = new Mirror()
  private last = Promise.resolve<Taken>({ tree: Tree.empty, snapshot: new Map() })

  take(files: Files): Promise<Taken> {
    const previous = this.last
    const taken = previous.then(async (before) => update(before, await this.mirror.sync(files), files))
    this.last = taken.catch(() => previous)
    return taken
  }
}

async function update(before: Taken, tree: Tree, files: Files): Promise<Taken> {
  const stale = staleBuckets(before.tree, tree)
  const snapshot = new Map(before.snapshot)
  for (const bucket of stale) snapshot.delete(bucket)
  // One at a time, so that only one bucket's bytes are in this thread's memory.
  for (const [bucket, folders] of foldersIn(stale, tree)) snapshot.set(bucket, await pack(folders, files))
  return { tree, snapshot }
}

function staleBuckets(before: Tree, after: Tree): Set<number> {
  const folders = new Set<string>()
  const isInBoth = (path: string) => [before, after].every((tree) => tree.stat(path)?.mode === 'folder')
  for (const { path } of before.diff(after)) {
    // A folder that came or went changes its parent's listing too.
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) {
      folders.add(folder)
      if (isInBoth(folder)) break
    }
  }
  return new Set(Array.from(folders, bucketOf))
}

function foldersIn(buckets: Set<number>, tree: Tree): Map<number, Folder[]> {
  const withPackages = [...buckets].some((bucket) => bucket >= BUCKETS)
  const found = new Map<number, Folder[]>()
  const visit = (path: string) => {
    if (!withPackages && isInNodeModules(path)) return
    const children = tree.children(path)
    const bucket = bucketOf(path)
    if (buckets.has(bucket) && !found.has(bucket)) found.set(bucket, [])
    found.get(bucket)?.push([path, children])
    for (const [name, { mode }] of children) if (mode === 'folder') visit(joinPath(path, name))
  }
  if (buckets.size > 0) visit('')
  return found
}

async function pack(folders: Folder[], files: Files): Promise<Bucket> {
  const hashes: string[] = []
  let end = 0
  const listings = folders.map(([path, children]): [string, Listing] => [
    path,
    children.map(([name, { mode, hash, size }]) => {
      if (mode !== 'folder') hashes.push(hash)
      return [name, mode, (end += size) - size, size]
    }),
  ])
  const listing = encodeText(JSON.stringify(listings))
  const contents = (await files.blobs(hashes)) as Uint8Array<ArrayBuffer>[]
  return { blob: new Blob([listing, ...contents]), listingBytes: listing.length }
}
