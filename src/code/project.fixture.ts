import { hashBlob } from '../fs/entry'
import { Tree } from '../fs/tree'

/** A project in memory, with the part of a grant that the code workers use. */
export async function projectOf(initial) {
  const blobs = new Map()
  const trees = [Tree.empty]
  const fetched = []

  /** `null` deletes, and `{ link }` is a symlink. Returns the changes. */
  async function write(files) {
    const changes = []
    for (const [path, content] of Object.entries(files)) {
      let after
      const isLink = typeof content?.link === 'string'
      if (content !== null) {
        const bytes = new Uint8Array(Buffer.from(isLink ? content.link : content))
        after = { mode: isLink ? 'symlink' : 'file', hash: await hashBlob(bytes), size: bytes.length }
        blobs.set(after.hash, bytes)
      }
      changes.push({ path, before: trees.at(-1).get(path), after })
    }
    trees.push(trees.at(-1).apply(changes))
    return changes
  }

  await write(initial)
  const id = crypto.randomUUID()
  const grant = {
    async sync(since) {
      const known = since?.startsWith(id) ? trees[since.slice(id.length)] : undefined
      const [version, tree] = [id + (trees.length - 1), trees.at(-1)]
      return known ? { version, changes: known.diff(tree) } : { version, listing: tree.toListing() }
    },
    async blobs(hashes) {
      fetched.push(...hashes)
      return hashes.map((hash) => blobs.get(hash).slice())
    },
  }
  return { grant, write, fetched }
}
