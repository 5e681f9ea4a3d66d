import { Buffer } from 'buffer'
import type { BufferEncoding, FileContent, FsStat, IFileSystem } from 'just-bash/browser'
import type { Change, Write } from '../../fs/change'
import { concatBytes, FOLDER, type Entry } from '../../fs/entry'
import { checkFileSize } from '../../fs/limits'
import { dirname, isWithin, joinPath, normalizePath } from '../../fs/path'
import { isSecretPath } from '../../fs/secrets'
import { decodeText, encodeText } from '../../fs/text'
import { Tree } from '../../fs/tree'
import { PROJECT_ROOT, projectPathOf, resolvePath } from '../../protocol/engine'
import type { Access, Mirror } from '../../protocol/files'

export type Encoding = BufferEncoding | { encoding?: BufferEncoding | null }

type ByteString = Awaited<ReturnType<Required<IFileSystem>['readFileBytes']>>

const MAX_LINKS = 40
const MODES = { file: 0o644, executable: 0o755, symlink: 0o777, folder: 0o755 }
const PROBLEMS = {
  ENOENT: 'no such file or directory',
  EEXIST: 'file already exists',
  EISDIR: 'illegal operation on a directory',
  ENOTDIR: 'not a directory',
  ENOTEMPTY: 'directory not empty',
  EINVAL: 'invalid argument',
  ELOOP: 'too many levels of symbolic links',
  EPERM: 'operation not permitted',
}

/** The tree keeps no times, so every file has this one. */
const MODIFIED = new Date()
/** Keeps a BOM, so that a command which rewrites a file does too. */
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true })
const utf16 = new TextDecoder('utf-16le')

const nameOf = (encoding?: Encoding) =>
  (typeof encoding === 'string' ? encoding : encoding?.encoding)?.replace('-', '') ?? 'utf8'

export function toBytes(content: FileContent, encoding?: Encoding): Uint8Array {
  if (typeof content !== 'string') return content
  const name = nameOf(encoding) as BufferEncoding
  return name === 'utf8' ? encodeText(content) : new Uint8Array(Buffer.from(content, name))
}

function failure(code: keyof typeof PROBLEMS, path: string): Error {
  return Object.assign(new Error(`${code}: ${PROBLEMS[code]}, '${PROJECT_ROOT}${path}'`), { code })
}

/**
 * The project as just-bash sees it, mounted at `PROJECT_ROOT`. Writes gather in memory, and `save` stores
 * them as one change set.
 */
export class ProjectFs implements IFileSystem {
  tree = Tree.empty
  private saved = Tree.empty
  /** The bytes of entries that are not stored yet, in pieces, so that appending in a loop stays linear. */
  private readonly unsaved = new WeakMap<Entry, Uint8Array[]>()
  private writes = 0
  private readonly files: Access['files']
  private readonly mirror: Mirror
  private readonly warn: (text: string) => void

  constructor(files: Access['files'], mirror: Mirror, warn: (text: string) => void) {
    this.warn = warn
    this.files = files
    this.mirror = mirror
  }

  get isSaved(): boolean {
    return this.tree === this.saved
  }

  /** Stores what was written, all or nothing, and catches up with what others wrote. */
  async save(): Promise<void> {
    try {
      const writes = this.saved.diff(this.tree).flatMap((change) => this.toWrite(change))
      if (writes.length > 0) await this.files.apply(writes)
    } finally {
      this.tree = this.saved = await this.mirror.sync(this.files)
    }
  }

  async readFile(path: string, encoding?: Encoding): Promise<string> {
    const bytes = await this.readFileBuffer(path)
    const name = nameOf(encoding) as BufferEncoding
    return name === 'utf8' ? utf8.decode(bytes) : Buffer.from(bytes).toString(name)
  }

  /** One character for each byte. Left to itself, just-bash joins these one by one, at 40 bytes of memory each. */
  async readFileBytes(path: string): Promise<ByteString> {
    return utf16.decode(new Uint16Array(await this.readFileBuffer(path))) as unknown as ByteString
  }

  async readFileBuffer(path: string): Promise<Uint8Array> {
    const { entry } = await this.existing(path)
    if (entry.mode === 'folder') throw failure('EISDIR', path)
    return this.bytesOf(entry)
  }

  async writeFile(path: string, content: FileContent, encoding?: Encoding): Promise<void> {
    const { at, entry } = await this.locate(path)
    const bytes = toBytes(content, encoding)
    // A command that read bytes as UTF-8 which were not must not write its misreading back over them.
    if (entry?.size && typeof content === 'string' && content.includes('\ufffd')) {
      const old = await this.bytesOf(entry)
      if (encodeText(utf8.decode(old)).length !== old.length) {
        // sed reports every failure as a missing file.
        this.warn(`bash: ${at} is not UTF-8, and rewriting it would damage it\n`)
        throw failure('EINVAL', path)
      }
    }
    this.put(at, entry?.mode ?? 'file', [bytes], bytes.length)
  }

  async appendFile(path: string, content: FileContent, encoding?: Encoding): Promise<void> {
    const { at, entry } = await this.locate(path)
    if (!entry || entry.mode === 'folder') return this.writeFile(path, content, encoding)
    const bytes = toBytes(content, encoding)
    if (bytes.length === 0) return
    const pieces = this.unsaved.get(entry) ?? [await this.bytesOf(entry)]
    pieces.push(bytes)
    this.put(at, entry.mode, pieces, entry.size + bytes.length)
  }

  async exists(path: string): Promise<boolean> {
    return this.locate(path).then(
      ({ entry }) => entry !== undefined,
      () => false,
    )
  }

  async stat(path: string): Promise<FsStat> {
    return statOf(await this.existing(path))
  }

  async lstat(path: string): Promise<FsStat> {
    return statOf(await this.existing(path, 'link'))
  }

  async mkdir(path: string, options?: { recursive?: boolean }): Promise<void> {
    const { at, entry } = await this.locate(path)
    if (entry?.mode === 'folder' && options?.recursive) return
    if (entry) throw failure('EEXIST', path)
    if (!options?.recursive && !this.tree.stat(dirname(at))) throw failure('ENOENT', path)
    this.change([{ path: at, after: FOLDER }])
  }

  async readdir(path: string): Promise<string[]> {
    const { at, entry } = await this.existing(path)
    if (entry.mode !== 'folder') throw failure('ENOTDIR', path)
    return this.tree.children(at).map(([name]) => name)
  }

  async rm(path: string, options?: { recursive?: boolean; force?: boolean }): Promise<void> {
    if (options?.force && !(await this.locate(path, 'link')).entry) return
    const { at } = await this.existing(path, 'link')
    if (!options?.recursive && this.tree.children(at).length > 0) throw failure('ENOTEMPTY', path)
    this.remove(at)
  }

  async cp(from: string, to: string, options?: { recursive?: boolean }): Promise<void> {
    const source = await this.existing(from, options?.recursive ? 'link' : 'target')
    if (source.entry.mode === 'folder' && !options?.recursive) throw failure('EISDIR', from)
    this.copy(source.at, (await this.locate(to)).at)
  }

  async mv(from: string, to: string): Promise<void> {
    const source = await this.existing(from, 'link')
    const target = await this.locate(to, 'link')
    if (source.at === target.at) return
    this.copy(source.at, target.at)
    this.remove(source.at)
  }

  async chmod(path: string, mode: number): Promise<void> {
    const { at, entry } = await this.existing(path)
    if (entry.mode === 'folder') return
    this.change([{ path: at, after: this.twin(entry, mode & 0o100 ? 'executable' : 'file') }])
  }

  async symlink(target: string, path: string): Promise<void> {
    const { at, entry } = await this.locate(path, 'link')
    if (entry) throw failure('EEXIST', path)
    const bytes = encodeText(target)
    this.put(at, 'symlink', [bytes], bytes.length)
  }

  async link(_existing: string, path: string): Promise<void> {
    throw failure('EPERM', path)
  }

  async readlink(path: string): Promise<string> {
    const { entry } = await this.existing(path, 'link')
    if (entry.mode !== 'symlink') throw failure('EINVAL', path)
    return decodeText(await this.bytesOf(entry))
  }

  async realpath(path: string): Promise<string> {
    return `/${(await this.existing(path)).at}`
  }

  async utimes(path: string): Promise<void> {
    await this.existing(path)
  }

  resolvePath = resolvePath

  getAllPaths(): string[] {
    const paths = new Set<string>()
    for (const [path] of this.tree.entries()) {
      for (let at = path; at !== '' && !paths.has(`/${at}`); at = dirname(at)) paths.add(`/${at}`)
    }
    return [...paths]
  }

  /** Follows links to the project path that `path` stands for. Of a last link, it can give either end. */
  private async locate(path: string, end: 'target' | 'link' = 'target', links = 0): Promise<Located> {
    const plain = { at: path.slice(1), entry: this.tree.stat(path.slice(1)) }
    if (plain.entry && (plain.entry.mode !== 'symlink' || end === 'link')) return plain

    const names = plain.at.split('/')
    let folder = ''
    for (const [depth, name] of names.entries()) {
      const entry = this.tree.stat(joinPath(folder, name))
      if (!entry) break
      if (entry.mode === 'symlink') {
        if (links === MAX_LINKS) throw failure('ELOOP', path)
        const rest = [decodeText(await this.bytesOf(entry)), ...names.slice(depth + 1)].join('/')
        const target = projectPathOf(resolvePath(`${PROJECT_ROOT}/${folder}`, rest))
        if (target === undefined) throw failure('ENOENT', path)
        return this.locate(`/${target}`, end, links + 1)
      }
      if (entry.mode !== 'folder') throw failure('ENOTDIR', path)
      folder = joinPath(folder, name)
    }
    return plain
  }

  private async existing(path: string, end?: 'target' | 'link'): Promise<Required<Located>> {
    const { at, entry } = await this.locate(path, end)
    if (!entry) throw failure('ENOENT', path)
    return { at, entry }
  }

  private async bytesOf(entry: Entry): Promise<Uint8Array> {
    const pieces = this.unsaved.get(entry)
    return pieces ? concatBytes(pieces) : (await this.files.blobs([entry.hash]))[0]!
  }

  private put(path: string, mode: Entry['mode'], pieces: Uint8Array[], size: number): void {
    if (mode === 'folder') throw failure('EISDIR', `/${path}`)
    checkFileSize(path, size)
    const after = { mode, hash: `unsaved-${++this.writes}`, size }
    this.unsaved.set(after, pieces)
    this.change([{ path, after }])
  }

  /** An entry with the same bytes, which can be appended to on its own. */
  private twin(entry: Entry, mode = entry.mode): Entry {
    const twin = { ...entry, mode }
    const pieces = this.unsaved.get(entry)
    if (pieces) this.unsaved.set(twin, [...pieces])
    return twin
  }

  private copy(from: string, to: string): void {
    if (isWithin(to, from)) throw failure('EINVAL', `/${to}`)
    const changes = this.tree
      .entries(from)
      .map(([path, entry]) => ({ path: to + path.slice(from.length), after: this.twin(entry) }))
    const blocked = changes.find(({ path, after }) => after.mode === 'folder' && this.tree.get(path)?.hash)
    if (blocked) throw failure('ENOTDIR', `/${blocked.path}`)
    this.change(changes)
  }

  private remove(path: string): void {
    this.change(this.tree.entries(path).map(([removed]) => ({ path: removed, after: undefined })))
    // As on a disk, a folder outlives its last file.
    if (!this.tree.stat(dirname(path))) this.change([{ path: dirname(path), after: FOLDER }])
  }

  private change(changes: Pick<Change, 'path' | 'after'>[]): void {
    const unfit = changes.find(({ path, after }) => after && normalizePath(path) !== path)
    if (unfit) throw failure('EINVAL', `/${unfit.path}`)
    this.tree = this.tree.apply(changes)
  }

  private toWrite({ path, before, after }: Change): Write[] {
    if (after?.mode === 'folder' && !before && this.tree.children(path).length > 0) return []
    // A secret file may be there unseen, and the grant's refusal says so better than a conflict would.
    const expect = before?.hash ?? (isSecretPath(path) ? undefined : null)
    const pieces = after && this.unsaved.get(after)
    return pieces && after.mode !== 'folder'
      ? [{ path, content: concatBytes(pieces), mode: after.mode, expect }]
      : [{ path, content: after ?? null, expect }]
  }
}

interface Located {
  at: string
  entry?: Entry
}

const statOf = ({ at, entry: { mode, size } }: Required<Located>): FsStat => ({
  isFile: mode === 'file' || mode === 'executable',
  isDirectory: mode === 'folder',
  isSymbolicLink: mode === 'symlink',
  mode: MODES[mode],
  size,
  mtime: MODIFIED,
  identity: `project:${at}`,
})
