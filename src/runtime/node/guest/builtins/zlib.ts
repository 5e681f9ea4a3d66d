import { Buffer } from 'node:buffer'
import { Transform, type TransformCallback } from 'node:stream'
import crc32 from 'crc-32'
import { Deflate, Inflate, Z_BUF_ERROR, Z_FINISH, Z_NO_FLUSH, Z_SYNC_FLUSH, type Z_FlushMode } from 'pako'
import { constants } from 'unenv/node/zlib'
import { nodeError, refusing } from '../errors'
import { bytesOf, type Binary } from './buffer'
import { withCallback } from './timers'

type Options = { level?: -1 | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 }

const levelOf = ({ level = -1 }: Options) => ({ level })

const CODECS: Record<string, (options: Options) => Deflate | Inflate> = {
  Deflate: (options) => new Deflate(levelOf(options)),
  DeflateRaw: (options) => new Deflate({ ...levelOf(options), raw: true }),
  Gzip: (options) => new Deflate({ ...levelOf(options), gzip: true }),
  Inflate: () => new Inflate(),
  InflateRaw: () => new Inflate({ raw: true }),
  Gunzip: () => new Inflate(),
  Unzip: () => new Inflate(),
}

/** Returns a function that takes input, and gives the output that is ready. */
function coderOf(codec: Deflate | Inflate): (input: Uint8Array, flush: Z_FlushMode) => Buffer {
  const ready: Uint8Array[] = []
  let hasEnded = false
  let status = 0
  codec.onEnd = (code) => {
    hasEnded = true
    status = code
  }
  codec.onData = (chunk) => void ready.push(chunk)
  return (input, flush) => {
    if (!hasEnded) codec.push(input, flush)
    if (status === Z_BUF_ERROR || (flush === Z_FINISH && !hasEnded))
      throw nodeError('Z_BUF_ERROR', 'unexpected end of file')
    if (status) throw nodeError('Z_DATA_ERROR', 'invalid compressed data')
    return Buffer.concat(ready.splice(0))
  }
}

function streamOf(codec: Deflate | Inflate): Transform {
  const code = coderOf(codec)
  const step = (input: Uint8Array, flush: Z_FlushMode, done: TransformCallback) => {
    let output
    try {
      output = code(input, flush)
    } catch (error) {
      return done(error as Error)
    }
    done(null, output)
  }
  const flushMark = Buffer.alloc(0)
  const stream: Transform = new Transform({
    transform: (chunk: Buffer, _, done) => step(chunk, chunk === flushMark ? Z_SYNC_FLUSH : Z_NO_FLUSH, done),
    flush: (done) => step(flushMark, Z_FINISH, done),
  })
  return Object.assign(stream, {
    flush: (...args: unknown[]) =>
      stream.write(flushMark, args.find((it) => typeof it === 'function') as () => void),
    close: () => stream.destroy(),
  })
}

export const zlib: Record<string, unknown> = {
  ...refusing(
    'zlib',
    'use Brotli',
    'brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync createBrotliCompress createBrotliDecompress',
  ),
  ...refusing(
    'zlib',
    'use Zstandard',
    'zstdCompress zstdCompressSync zstdDecompress zstdDecompressSync createZstdCompress createZstdDecompress',
  ),
  ...refusing(
    'zlib',
    'work on zip archives',
    'ZipBuffer ZipEntry ZipFile createZipArchive createZipArchiveSync zipFiles',
  ),
  ...constants,
  constants,
  crc32: (data: Binary, seed = 0) => crc32.buf(bytesOf(data), seed) >>> 0,
}

for (const [name, codecOf] of Object.entries(CODECS)) {
  const whole = (data: Binary, options: Options = {}) => coderOf(codecOf(options))(bytesOf(data), Z_FINISH)
  const verb = name[0]!.toLowerCase() + name.slice(1)
  zlib[verb] = withCallback(whole)
  zlib[`${verb}Sync`] = whole
  zlib[name] = zlib[`create${name}`] = function (options: Options = {}) {
    return streamOf(codecOf(options))
  }
}
