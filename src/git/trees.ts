import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js'
import { Buffer } from 'buffer'
import type { Entry } from '../fs/entry'
import { joinPath } from '../fs/path'
import { ObjectBatch, readObject } from './objects'
import type { Repository } from './repository'

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904'

/** What a git tree holds under a name. */
export interface Item {
  readonly mode: Entry['mode'] | 'submodule'
  readonly id: string
  /** The name's own bytes, where they are not UTF-8. */
  readonly spelling?: Buffer
}

export type Listing = ReadonlyMap<string, Item>

export interface ItemChange {
  path: string
  before: Item | undefined
  after: Item | undefined
}

export type ItemEdit = Pick<ItemChange, 'path' | 'after'>

export const OCTAL_MODES: Record<Item['mode'], string> = {
  file: '100644',
  executable: '100755',
  symlink: '120000',
  submodule: '160000',
  folder: '40000',
}

export function modeOf(bits: number): Item['mode'] {
  const type = bits >> 12
  if (type === 0o10) return bits & 0o100 ? 'executable' : 'file'
  return type === 0o04 ? 'folder' : type === 0o12 ? 'symlink' : 'submodule'
}

export const sameItem = (a: Item | undefined, b: Item | undefined): boolean =>
  a?.id === b?.id && a?.mode === b?.mode

export const isRegular = (item: Pick<Item, 'mode'> | undefined): boolean =>
  item?.mode === 'file' || item?.mode === 'executable'

/** Git orders names by their UTF-8 bytes, which for some characters is not the order of JavaScript's strings. */
const sortKey = (name: string): string =>
  /^[ -~]*$/.test(name) ? name : Buffer.from(name).toString('latin1')

export function sortByPath<Value extends { path: string }>(values: readonly Value[]): Value[] {
  const keyed = values.map((value) => ({ value, key: sortKey(value.path) }))
  return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ value }) => value)
}

export function decodeTree(body: Uint8Array): Listing {
  const bytes = Buffer.from(body)
  const listing = new Map<string, Item>()
  for (let start = 0; start < body.length;) {
    const space = body.indexOf(0x20, start)
    const end = body.indexOf(0, space)
    if (space < 0 || end < 0) throw new Error('The repository holds a damaged tree.')
    const name = bytes.toString('utf8', space + 1, end)
    const mode = modeOf(parseInt(bytes.toString('latin1', start, space), 8))
    const id = bytesToHex(body.subarray(end + 1, (start = end + 21)))
    const isMisspelt = name.includes('\uFFFD')
    listing.set(
      name,
      isMisspelt ? { mode, id, spelling: Buffer.from(body.subarray(space + 1, end)) } : { mode, id },
    )
  }
  return listing
}

export function encodeTree(listing: Listing): Uint8Array {
  const rows = Array.from(listing, ([name, item]) => {
    const spelt = item.spelling?.toString('latin1') ?? sortKey(name)
    const head = `${OCTAL_MODES[item.mode]} ${spelt}\0`
    return { key: item.mode === 'folder' ? `${spelt}/` : spelt, head, id: item.id }
  }).sort((a, b) => (a.key < b.key ? -1 : 1))
  const bytes = new Uint8Array(rows.reduce((size, { head }) => size + head.length + 20, 0))
  let end = 0
  for (const { head, id } of rows) {
    for (let at = 0; at < head.length; at++) bytes[end++] = head.charCodeAt(at)
    bytes.set(hexToBytes(id), end)
    end += 20
  }
  return bytes
}

export async function readTree(repo: Repository, id: string | undefined): Promise<Listing> {
  if (!id || id === EMPTY_TREE) return new Map()
  return repo.memory.recall(`tree ${id}`, async () => decodeTree((await readObject(repo, id)).body))
}

export const folderId = (item: Item | undefined): string | undefined =>
  item?.mode === 'folder' ? item.id : undefined

const leaf = (item: Item | undefined): Item | undefined => (item?.mode === 'folder' ? undefined : item)

export async function itemAt(repo: Repository, tree: string, path: string): Promise<Item | undefined> {
  let item: Item | undefined = { mode: 'folder', id: tree }
  for (const name of path ? path.split('/') : []) item = (await readTree(repo, folderId(item))).get(name)
  return item
}

export const fileAt = async (repo: Repository, tree: string, path: string): Promise<Item | undefined> =>
  leaf(await itemAt(repo, tree, path))

/** The files that differ, in git's order. Equal folders are never opened. */
export async function diffTrees(repo: Repository, from: string, to: string): Promise<ItemChange[]> {
  const changes: ItemChange[] = []
  async function compare(folder: string, oldId?: string, newId?: string): Promise<void> {
    const [old, current] = [await readTree(repo, oldId), await readTree(repo, newId)]
    for (const name of new Set([...old.keys(), ...current.keys()])) {
      const [a, b] = [old.get(name), current.get(name)]
      if (sameItem(a, b)) continue
      const path = joinPath(folder, name)
      if (leaf(a) || leaf(b)) changes.push({ path, before: leaf(a), after: leaf(b) })
      if (folderId(a) || folderId(b)) await compare(path, folderId(a), folderId(b))
    }
  }
  if (from !== to) await compare('', from, to)
  return sortByPath(changes)
}

export async function listFiles(repo: Repository, tree: string): Promise<{ path: string; item: Item }[]> {
  return (await diffTrees(repo, EMPTY_TREE, tree)).map(({ path, after }) => ({ path, item: after! }))
}

/** Stores the tree that the edits make of `tree`, rewriting only the folders on their paths. */
export async function editTree(repo: Repository, tree: string, edits: readonly ItemEdit[]): Promise<string> {
  const batch = new ObjectBatch()

  async function rewrite(id: string | undefined, inside: readonly ItemEdit[]): Promise<string> {
    const listing = new Map(await readTree(repo, id))
    const deeper = new Map<string, ItemEdit[]>()
    for (const { path, after } of inside) {
      const slash = path.indexOf('/')
      if (slash >= 0) {
        const name = path.slice(0, slash)
        if (!deeper.has(name)) deeper.set(name, [])
        deeper.get(name)!.push({ path: path.slice(slash + 1), after })
      } else if (after) listing.set(path, { spelling: listing.get(path)?.spelling, ...after })
      else if (leaf(listing.get(path))) listing.delete(path)
    }
    await Promise.all(
      Array.from(deeper, async ([name, below]) => {
        const old = listing.get(name)
        const folder = await rewrite(folderId(old), below)
        if (folder !== EMPTY_TREE) listing.set(name, { ...old, mode: 'folder', id: folder })
        else if (folderId(old)) listing.delete(name)
      }),
    )
    const written = await batch.add({ type: 'tree', body: encodeTree(listing) })
    repo.memory.keep(`tree ${written}`, listing)
    return written
  }

  if (edits.length === 0) return tree
  const root = await rewrite(tree, edits)
  await batch.store(repo)
  return root
}
