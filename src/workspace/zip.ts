import { BlobReader, ZipReader, type Entry } from '@zip.js/zip.js/lib/zip-core-native.js'
import crc32 from 'crc-32'
import { checkProjectSize, LIMITS } from '../fs/limits'
import { release } from '../fs/release'
import { messageOf } from '../fs/text'
import { inflate } from './deflate'
import type { Incoming } from './import'

const [STORED, DEFLATED] = [0, 8]
const LOCAL_HEADER_BYTES = 30

/** Room for a `node_modules` that will be left out. */
const MAX_ENTRIES = 5 * LIMITS.files

const WINDOW_BYTES = 2 * 1024 * 1024

/** zip.js keeps over 3 kB for each entry, of which this is all that an import needs. */
const slim = (entry: Entry) =>
  ({
    name: entry.filename,
    mode: entry.directory ? 'folder' : entry.symlink ? 'symlink' : entry.executable ? 'executable' : 'file',
    isEncrypted: entry.encrypted,
    offset: entry.offset,
    method: entry.compressionMethod,
    packedSize: entry.compressedSize,
    size: entry.uncompressedSize,
    checksum: entry.crc32,
  }) as const

type ZipEntry = ReturnType<typeof slim>

/** In the order in which they lie in the zip, which is the quickest to read them in. */
export async function listZip(zip: Blob): Promise<Incoming[]> {
  checkProjectSize(0, zip.size)
  const entries = (await readDirectory(zip)).sort((a, b) => a.offset - b.offset)
  const withBytes = windowOn(zip)
  const names = entries.map(({ name }) => name.replaceAll('\\', '/').replace(/^(\.\/)+/, ''))
  const top = singleTopFolder(names)
  const parents = new Set(names.map((name) => name.replace(/[^/]+\/?$/, '')))

  return entries.flatMap((entry, index): Incoming[] => {
    const name = names[index]!
    const isFolder = entry.mode === 'folder' || name.endsWith('/')
    if (isFolder && parents.has(name)) return []
    const mode = isFolder ? 'folder' : entry.mode
    const path = name.startsWith(top) ? name.slice(top.length) : name
    // A file ends where the next begins, so a bomb cannot have many share the same bytes.
    const end = entries[index + 1]?.offset ?? zip.size
    const read = () => withBytes(entry.offset, end, (record) => extract(record, entry))
    return [{ path, mode, size: entry.size, read }]
  })
}

/** Reads ranges of a zip one after another, holding only the stretch of it that the last one is in. */
function windowOn(zip: Blob) {
  let window = { start: 0, bytes: new Uint8Array() }
  let last: Promise<Uint8Array> = Promise.resolve(window.bytes)
  return (start: number, end: number, use: (bytes: Uint8Array) => Uint8Array): Promise<Uint8Array> =>
    (last = last.then(async () => {
      if (start < window.start || end > window.start + window.bytes.length) {
        release(window.bytes)
        const stretch = zip.slice(start, Math.max(end, start + WINDOW_BYTES))
        window = { start, bytes: new Uint8Array(await stretch.arrayBuffer()) }
      }
      return use(window.bytes.subarray(start - window.start, end - window.start))
    }))
}

async function readDirectory(zip: Blob): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = []
  try {
    // Names that leave the project are reported one by one, as left out.
    const reader = new ZipReader(new BlobReader(zip), { filenameValidation: 'tolerant' })
    for await (const entry of reader.getEntriesGenerator()) if (entries.push(slim(entry)) > MAX_ENTRIES) break
  } catch (error) {
    throw new Error(`This is not a zip file, or it is damaged (${messageOf(error)}).`, { cause: error })
  }
  if (entries.length > MAX_ENTRIES) checkProjectSize(entries.length, 0)
  if (entries.some(({ isEncrypted }) => isEncrypted)) {
    throw new Error('This zip is protected by a password. Unpack it, and use Open folder.')
  }
  return entries
}

/** With its slash, or '' if the zip has anything else at its top. */
function singleTopFolder(names: string[]): string {
  const own = names.filter((name) => name !== '' && !/^(__MACOSX\/|\.DS_Store$)/.test(name))
  const top = /^[^/]+\//.exec(own[0] ?? '')?.[0] ?? ''
  const isWrapper = !['.git/', 'node_modules/', '../'].includes(top)
  return isWrapper && own.every((name) => name.startsWith(top)) ? top : ''
}

/** zip.js extracts through several streams a file, which is ten times slower for source code than this. */
function extract(record: Uint8Array, entry: ZipEntry): Uint8Array {
  if (record.length < LOCAL_HEADER_BYTES + entry.packedSize) throw new Error('the zip is damaged')
  const header = new DataView(record.buffer, record.byteOffset)
  const start = LOCAL_HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true)
  const packed = record.subarray(start, start + entry.packedSize)
  if (entry.method !== STORED && entry.method !== DEFLATED) {
    throw new Error('it is not compressed with Deflate. Unpack the zip, and use Open folder')
  }
  const bytes = entry.method === STORED ? packed.slice() : inflate(packed, entry.size)
  if (bytes.length !== entry.size || crc32.buf(bytes) >>> 0 !== entry.checksum) {
    throw new Error('the zip is damaged')
  }
  return bytes
}
