// zip.js sets up several streams for each file, and fflate cannot write more than 65,535 files.
// The records are those of PKWARE's APPNOTE, section 4.3.
import crc32 from 'crc-32'
import type { Entry } from '../fs/entry'
import { release } from '../fs/release'
import { encodeText } from '../fs/text'
import { deflateIfSmaller } from './deflate'

const UNIX_MODES = { file: 0o100644, executable: 0o100755, symlink: 0o120777, folder: 0o040755 }
const [STORED, DEFLATED] = [0, 8]
const [NEEDS_DEFLATE, NEEDS_ZIP64, MADE_ON_UNIX, UTF8_NAMES] = [20, 45, 0x0300, 0x0800]
const MAX_PLAIN_ENTRIES = 0xffff

/** What has been written is handed to the browser in parts of this size, which it may keep on disk. */
const PART_BYTES = 1024 * 1024

/** Bytes on their way into blobs, through one buffer. */
class Output {
  size = 0
  private readonly parts: Blob[] = []
  private readonly buffer = new Uint8Array(PART_BYTES)
  private readonly view = new DataView(this.buffer.buffer)
  private filled = 0

  short(...values: number[]): this {
    for (const value of values) this.view.setUint16(this.claim(2), value, true)
    return this
  }

  long(...values: number[]): this {
    for (const value of values) this.view.setUint32(this.claim(4), value, true)
    return this
  }

  wide(...values: number[]): this {
    for (const value of values) this.view.setBigUint64(this.claim(8), BigInt(value), true)
    return this
  }

  bytes(bytes: Uint8Array): this {
    for (let done = 0; done < bytes.length; done += PART_BYTES) {
      const piece = bytes.subarray(done, done + PART_BYTES)
      this.buffer.set(piece, this.claim(piece.length))
    }
    return this
  }

  end(): Blob[] {
    this.handOver()
    return this.parts
  }

  /** Makes room, and says where in the buffer it starts. */
  private claim(length: number): number {
    if (this.filled + length > PART_BYTES) this.handOver()
    this.size += length
    return (this.filled += length) - length
  }

  private handOver(): void {
    this.parts.push(new Blob([this.buffer.subarray(0, this.filled)]))
    this.filled = 0
  }
}

const dosTime = (date: Date): number =>
  ((date.getFullYear() - 1980) << 25) |
  ((date.getMonth() + 1) << 21) |
  (date.getDate() << 16) |
  (date.getHours() << 11) |
  (date.getMinutes() << 5) |
  (date.getSeconds() >> 1)

export class ZipWriter {
  private readonly files = new Output()
  private readonly directory = new Output()
  private readonly time = dosTime(new Date())
  private count = 0

  add(path: string, mode: Entry['mode'], bytes: Uint8Array): void {
    const { files, directory } = this
    const name = encodeText(mode === 'folder' ? `${path}/` : path)
    const packed = deflateIfSmaller(bytes)
    const checksum = crc32.buf(bytes)
    const describe = (output: Output) =>
      output
        .short(NEEDS_DEFLATE, UTF8_NAMES, packed === bytes ? STORED : DEFLATED)
        .long(this.time, checksum, packed.length, bytes.length)
        .short(name.length, 0)
    describe(directory.long(0x02014b50).short(MADE_ON_UNIX | NEEDS_DEFLATE))
    directory
      .short(0, 0, 0)
      .long(UNIX_MODES[mode] << 16, files.size)
      .bytes(name)
    describe(files.long(0x04034b50)).bytes(name).bytes(packed)
    if (packed !== bytes) release(packed)
    this.count++
    if (files.size + directory.size >= 2 ** 32)
      throw new Error('The zip would be larger than 4 GB. Export it without .git.')
  }

  finish(): Blob {
    const { files, directory, count } = this
    const [start, length] = [files.size, directory.size]
    if (count >= MAX_PLAIN_ENTRIES) {
      directory.long(0x06064b50).wide(44).short(NEEDS_ZIP64, NEEDS_ZIP64).wide(0, count, count, length, start)
      directory
        .long(0x07064b50, 0)
        .wide(start + length)
        .long(1)
    }
    const plainCount = Math.min(count, MAX_PLAIN_ENTRIES)
    directory.long(0x06054b50, 0).short(plainCount, plainCount).long(length, start).short(0)
    return new Blob([...files.end(), ...directory.end()], { type: 'application/zip' })
  }
}
