import { Uint8ArrayReader, ZipReader, type Entry as FullEntry } from '@zip.js/zip.js/lib/zip-core-native.js'
import crc32 from 'crc-32'
import { checkProjectSize, LIMITS } from '../fs/limits'
import { messageOf } from '../fs/text'
import { inflate } from './deflate'
import type { Incoming } from './import'

const [STORED, DEFLATED] = [0, 8]

/** zip.js keeps over 3 kB for each entry, of which this is all that an import needs. */
const slim = (entry: FullEntry) => {
  const { filename, directory, symlink, executable, encrypted } = entry
  const { offset, compressionMethod, compressedSize, uncompressedSize, crc32: checksum } = entry
  return {
    filename,
    directory,
    symlink,
    executable,
    encrypted,
    offset,
    compressionMethod,
    compressedSize,
    uncompressedSize,
    checksum,
  }
}

type Entry = ReturnType<typeof slim>

/** Room for a `node_modules` that will be left out. */
const MAX_ENTRIES = 5 * LIMITS.files

export async function listZip(zip: Blob): Promise<Incoming[]> {
  checkProjectSize(0, zip.size)
  const bytes = new Uint8Array(await zip.arrayBuffer())
  const entries = await readDirectory(bytes)
  const names = entries.map(({ filename }) => filename.replaceAll('\\', '/').replace(/^(\.\/)+/, ''))
  const top = singleTopFolder(names)
  const parents = new Set(names.map((name) => name.replace(/[^/]+\/?$/, '')))

  return entries.flatMap((entry, index): Incoming[] => {
    const name = names[index]!
    const isFolder = entry.directory || name.endsWith('/')
    if (isFolder && parents.has(name)) return []
    const mode = isFolder ? 'folder' : entry.symlink ? 'symlink' : entry.executable ? 'executable' : 'file'
    const path = name.startsWith(top) ? name.slice(top.length) : name
    return [{ path, mode, size: entry.uncompressedSize, read: async () => extract(bytes, entry) }]
  })
}

async function readDirectory(bytes: Uint8Array): Promise<Entry[]> {
  const entries: Entry[] = []
  try {
    // Names that leave the project are reported one by one, as left out.
    const reader = new ZipReader(new Uint8ArrayReader(bytes), { filenameValidation: 'tolerant' })
    for await (const entry of reader.getEntriesGenerator()) if (entries.push(slim(entry)) > MAX_ENTRIES) break
  } catch (error) {
    throw new Error(`This is not a zip file, or it is damaged (${messageOf(error)}).`, { cause: error })
  }
  if (entries.length > MAX_ENTRIES) checkProjectSize(entries.length, 0)
  if (entries.some(({ encrypted }) => encrypted)) {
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
function extract(zip: Uint8Array, entry: Entry): Uint8Array {
  const header = new DataView(zip.buffer, entry.offset, 30)
  const start = entry.offset + 30 + header.getUint16(26, true) + header.getUint16(28, true)
  const packed = zip.subarray(start, start + entry.compressedSize)
  if (entry.compressionMethod !== STORED && entry.compressionMethod !== DEFLATED) {
    throw new Error('it is not compressed with Deflate. Unpack the zip, and use Open folder')
  }
  const bytes = entry.compressionMethod === STORED ? packed : inflate(packed, entry.uncompressedSize)
  if (bytes.length !== entry.uncompressedSize || crc32.buf(bytes) >>> 0 !== entry.checksum) {
    throw new Error('the zip is damaged')
  }
  return bytes
}
