import buffer, { Buffer } from 'node:buffer'
import { encodeText } from '../../../../fs/text'

// The `buffer` package knows no base64url, and converts text in JavaScript, many times slower than this.

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true })
const { from, isEncoding } = Buffer as unknown as Record<'from' | 'isEncoding', (...args: unknown[]) => never>
const { toString } = Buffer.prototype as Buffer

const isUtf8Name = (encoding: unknown) =>
  encoding === undefined || encoding === 'utf8' || encoding === 'utf-8'

Object.assign(Buffer, {
  isEncoding: (encoding: string) => encoding === 'base64url' || isEncoding(encoding),
  from(value: unknown, encoding?: unknown, length?: number) {
    if (typeof value === 'string' && isUtf8Name(encoding)) return from(encodeText(value).buffer)
    return from(value, encoding === 'base64url' ? 'base64' : encoding, length)
  },
})

Buffer.prototype.toString = function (this: Buffer, encoding?: BufferEncoding, start = 0, end = this.length) {
  if (isUtf8Name(encoding)) return utf8.decode(this.subarray(Math.max(0, start), Math.max(0, end)))
  if (encoding !== 'base64url') return toString.call(this, encoding, start, end)
  return this.toString('base64', start, end).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')
}

export type Binary = string | ArrayBuffer | ArrayBufferView

/** Any of the forms in which Node takes bytes. */
export function bytesOf(data: Binary, encoding?: BufferEncoding): Buffer {
  if (typeof data === 'string') return Buffer.from(data, encoding)
  return ArrayBuffer.isView(data)
    ? Buffer.from(data.buffer, data.byteOffset, data.byteLength)
    : Buffer.from(data)
}

export const bufferModule = {
  ...buffer,
  constants: { MAX_LENGTH: buffer.kMaxLength, MAX_STRING_LENGTH: 2 ** 29 - 24 },
  Blob,
  File,
  atob: (text: string) => atob(text),
  btoa: (text: string) => btoa(text),
  isAscii: (data: Binary) => bytesOf(data).every((byte) => byte < 0x80),
  isUtf8: (data: Binary) => Buffer.from(bytesOf(data).toString()).equals(bytesOf(data)),
}
