// zip.js sets up several streams for each file, and fflate cannot write more than 65,535 files.
// The records are those of PKWARE's APPNOTE, section 4.3.
import crc32 from 'crc-32'
import { concatBytes, type Entry } from '../fs/entry'
import { encodeText } from '../fs/text'
import { deflateIfSmaller } from './deflate'

const UNIX_MODES = { file: 0o100644, executable: 0o100755, symlink: 0o120777, folder: 0o040755 }
const [STORED, DEFLATED] = [0, 8]
const [NEEDS_DEFLATE, NEEDS_ZIP64, MADE_ON_UNIX, UTF8_NAMES] = [20, 45, 0x0300, 0x0800]
const MAX_PLAIN_ENTRIES = 0xffff

/** What has been written is handed to the browser in parts of this size, which it may keep on disk. */
const PART_BYTES = 4 * 1024 * 1024

type Field = [width: 2 | 4 | 8, value: number]

function record(...fields: Field[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(fields.reduce((size, [width]) => size + width, 0)))
  let at = 0
  for (const [width, value] of fields) {
    if (width === 2) view.setUint16(at, value, true)
    else if (width === 4) view.setUint32(at, value, true)
    else view.setBigUint64(at, BigInt(value), true)
    at += width
  }
  return new Uint8Array(view.buffer)
}

const dosTime = (date: Date): number =>
  ((date.getFullYear() - 1980) << 25) |
  ((date.getMonth() + 1) << 21) |
  (date.getDate() << 16) |
  (date.getHours() << 11) |
  (date.getMinutes() << 5) |
  (date.getSeconds() >> 1)

export class ZipWriter {
  private readonly parts: Blob[] = []
  private readonly directory: Uint8Array[] = []
  private readonly time = dosTime(new Date())
  private pending: Uint8Array[] = []
  private handedOver = 0
  private size = 0

  add(path: string, mode: Entry['mode'], bytes: Uint8Array): void {
    const name = encodeText(mode === 'folder' ? `${path}/` : path)
    const packed = deflateIfSmaller(bytes)
    const shared = record(
      [2, NEEDS_DEFLATE],
      [2, UTF8_NAMES],
      [2, packed === bytes ? STORED : DEFLATED],
      [4, this.time],
      [4, crc32.buf(bytes)],
      [4, packed.length],
      [4, bytes.length],
      [2, name.length],
      [2, 0],
    )
    const placement = record([2, 0], [2, 0], [2, 0], [4, UNIX_MODES[mode] << 16], [4, this.size])
    this.directory.push(
      concatBytes([record([4, 0x02014b50], [2, MADE_ON_UNIX | NEEDS_DEFLATE]), shared, placement, name]),
    )
    this.write([record([4, 0x04034b50]), shared, name, packed])
  }

  finish(): Blob {
    const [count, start] = [this.directory.length, this.size]
    this.write(this.directory)
    const [end, length] = [this.size, this.size - start]
    if (count >= MAX_PLAIN_ENTRIES) {
      this.write([
        record(
          [4, 0x06064b50],
          [8, 44],
          [2, NEEDS_ZIP64],
          [2, NEEDS_ZIP64],
          [8, 0],
          [8, count],
          [8, count],
          [8, length],
          [8, start],
        ),
        record([4, 0x07064b50], [4, 0], [8, end], [4, 1]),
      ])
    }
    const plainCount = Math.min(count, MAX_PLAIN_ENTRIES)
    this.write([
      record([4, 0x06054b50], [4, 0], [2, plainCount], [2, plainCount], [4, length], [4, start], [2, 0]),
    ])
    return new Blob([...this.parts, concatBytes(this.pending)], { type: 'application/zip' })
  }

  private write(pieces: readonly Uint8Array[]): void {
    for (const piece of pieces) {
      this.pending.push(piece)
      this.size += piece.length
    }
    if (this.size >= 2 ** 32) throw new Error('The zip would be larger than 4 GB. Export it without .git.')
    if (this.size - this.handedOver < PART_BYTES) return
    this.parts.push(new Blob([concatBytes(this.pending)]))
    this.pending = []
    this.handedOver = this.size
  }
}
