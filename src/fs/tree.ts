import type { Change } from './change'
import { FOLDER, sameEntry, type Entry } from './entry'
import { joinPath } from './path'

interface Folder {
  readonly children: Map<string, Node>
  /** Whether it has a `FOLDER` entry, and so outlives its last child. */
  kept: boolean
}

type Node = Folder | Entry

const MODES = ['file', 'executable', 'symlink', 'folder'] as const

const isFolder = (node: Node | undefined): node is Folder => node !== undefined && 'children' in node

const entryOf = (node: Node | undefined): Entry | undefined =>
  isFolder(node) ? (node.kept ? FOLDER : undefined) : node

/**
 * An immutable map from paths to entries. A changed tree shares every untouched folder with its
 * origin, so keeping old trees is cheap and `diff` costs what changed.
 */
export class Tree {
  static readonly empty = new Tree({ children: new Map(), kept: false })

  private readonly root: Folder

  private constructor(root: Folder) {
    this.root = root
  }

  /** The reverse of `toListing`. */
  static fromListing(listing: string): Tree {
    let at = 0
    const field = () => listing.slice(at, (at = listing.indexOf('\0', at) + 1) - 1)
    function node(): Node {
      const mode = MODES[Number(field())]!
      if (mode !== 'folder') return { mode, hash: field(), size: Number(field()) }
      const folder: Folder = { children: new Map(), kept: field() === 'kept' }
      for (let left = Number(field()); left > 0; left--) folder.children.set(field(), node())
      return folder
    }
    return new Tree(node() as Folder)
  }

  /** All of it as fields that end in NUL. Another thread takes this in with a third of the memory of objects. */
  toListing(): string {
    function fieldsOf(node: Node): string {
      if (!isFolder(node)) return `${MODES.indexOf(node.mode)}\0${node.hash}\0${node.size}\0`
      const children = Array.from(node.children, ([name, child]) => `${name}\0${fieldsOf(child)}`)
      return `${MODES.indexOf('folder')}\0${node.kept ? 'kept' : ''}\0${children.length}\0${children.join('')}`
    }
    return fieldsOf(this.root)
  }

  /** The entry stored at `path`. Most folders have none: see `stat`. */
  get(path: string): Entry | undefined {
    return entryOf(this.find(path))
  }

  /** Like `get`, but every folder answers with `FOLDER`. */
  stat(path: string): Entry | undefined {
    const node = this.find(path)
    return isFolder(node) ? FOLDER : node
  }

  /** The names directly inside a folder, in no set order. */
  children(folder: string): [name: string, entry: Entry][] {
    const node = this.find(folder)
    if (!isFolder(node)) return []
    return Array.from(node.children, ([name, child]) => [name, isFolder(child) ? FOLDER : child])
  }

  /** Every stored entry at or below `path`. `skip` prunes files and whole folders. */
  entries(path = '', skip?: (path: string, isFolder: boolean) => boolean): [path: string, entry: Entry][] {
    const found: [string, Entry][] = []
    const visit = (node: Node | undefined, at: string) => {
      if (at !== path && skip?.(at, isFolder(node))) return
      const entry = entryOf(node)
      if (entry) found.push([at, entry])
      if (isFolder(node)) for (const [name, child] of node.children) visit(child, joinPath(at, name))
    }
    visit(this.find(path), path)
    return found
  }

  /** `entries` without the folders. */
  files(path = '', skip?: (path: string, isFolder: boolean) => boolean): [path: string, entry: Entry][] {
    return this.entries(path, skip).filter(([, entry]) => entry.mode !== 'folder')
  }

  /** Each path may appear once. Throws if one would be both a file and a folder. */
  apply(changes: readonly Pick<Change, 'path' | 'after'>[]): Tree {
    if (changes.length === 0) return this
    const edit = new TreeEdit(this.root)
    // Removals go first, so that a file can take the place of a folder, and the reverse.
    for (const { path, after } of changes) if (!after?.hash || this.get(path) === FOLDER) edit.remove(path)
    for (const { path, after } of changes) if (after) edit.put(path, after)
    return new Tree(edit.root)
  }

  /** The changes that turn this tree into `other`. */
  diff(other: Tree): Change[] {
    const changes: Change[] = []
    const compare = (from: Node | undefined, to: Node | undefined, path: string) => {
      const [before, after] = [entryOf(from), entryOf(to)]
      if (!sameEntry(before, after)) changes.push({ path, before, after })
      const old = isFolder(from) ? from.children : undefined
      const current = isFolder(to) ? to.children : undefined
      old?.forEach((child, name) => {
        if (child !== current?.get(name)) compare(child, current?.get(name), joinPath(path, name))
      })
      current?.forEach((child, name) => {
        if (!old?.has(name)) compare(undefined, child, joinPath(path, name))
      })
    }
    if (this.root !== other.root) compare(this.root, other.root, '')
    return changes
  }

  private find(path: string): Node | undefined {
    let node: Node | undefined = this.root
    if (path === '') return node
    for (const name of path.split('/')) node = isFolder(node) ? node.children.get(name) : undefined
    return node
  }
}

/** Copies each folder at most once, however many changes pass through it. */
class TreeEdit {
  readonly root: Folder
  private readonly copies = new Set<Folder>()

  constructor(root: Folder) {
    this.root = this.own(root)
  }

  put(path: string, entry: Entry): void {
    const names = path.split('/')
    const fileName = entry.mode === 'folder' ? undefined : names.pop()
    let folder = this.root
    names.forEach((name, depth) => {
      const child = folder.children.get(name) ?? { children: new Map(), kept: false }
      if (!isFolder(child)) {
        throw new Error(`Cannot create ${path}: ${names.slice(0, depth + 1).join('/')} is a file.`)
      }
      folder = this.ownChild(folder, name, child)
    })
    if (fileName === undefined) folder.kept = true
    else if (isFolder(folder.children.get(fileName))) throw new Error(`Cannot write ${path}: it is a folder.`)
    else folder.children.set(fileName, entry)
  }

  remove(path: string): void {
    const removeFrom = (folder: Folder, [name = '', ...rest]: string[]) => {
      const child = folder.children.get(name)
      if (!isFolder(child)) {
        if (rest.length === 0) folder.children.delete(name)
        return
      }
      const owned = this.ownChild(folder, name, child)
      if (rest.length === 0) owned.kept = false
      else removeFrom(owned, rest)
      if (!owned.kept && owned.children.size === 0) folder.children.delete(name)
    }
    removeFrom(this.root, path.split('/'))
  }

  private ownChild(parent: Folder, name: string, child: Folder): Folder {
    const owned = this.own(child)
    parent.children.set(name, owned)
    return owned
  }

  private own(folder: Folder): Folder {
    if (this.copies.has(folder)) return folder
    const copy = { children: new Map(folder.children), kept: folder.kept }
    this.copies.add(copy)
    return copy
  }
}
