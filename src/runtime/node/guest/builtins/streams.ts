import { Buffer } from 'node:buffer'
import stream, { Readable } from 'node:stream'
import { decodeText } from '../../../../fs/text'
import { bytesOf, type Binary } from './buffer'

type Chunks = AsyncIterable<Binary>

const WEB_STREAM_CLASS =
  /^(ReadableStream|WritableStream|TransformStream|\w+QueuingStrategy|Text\w+Stream|\w+ompressionStream)/

// readable-stream leaves out the bridges to web streams.
Object.assign(Readable, {
  fromWeb: (source: AsyncIterable<unknown>, options?: object) =>
    Readable.from(source, { objectMode: false, ...options }),
  toWeb(source: Readable) {
    const chunks = source[Symbol.asyncIterator]()
    return new ReadableStream({
      async pull(controller) {
        const { done, value } = await chunks.next()
        if (done) controller.close()
        else controller.enqueue(value)
      },
      cancel: () => void source.destroy(),
    })
  },
})

const buffer = async (chunks: Chunks) =>
  Buffer.concat(await Array.fromAsync(chunks, (chunk) => bytesOf(chunk)))
const text = async (chunks: Chunks) => decodeText(await buffer(chunks))
const blob = async (chunks: Chunks) => new Blob([await buffer(chunks)])

export const streamModules = {
  stream,
  'stream/promises': stream.promises,
  'stream/consumers': {
    buffer,
    text,
    blob,
    bytes: async (chunks: Chunks) => new Uint8Array(await buffer(chunks)),
    json: async (chunks: Chunks) => JSON.parse(await text(chunks)),
    arrayBuffer: async (chunks: Chunks) => (await blob(chunks)).arrayBuffer(),
  },
  'stream/web': Object.fromEntries(
    Object.getOwnPropertyNames(globalThis)
      .filter((name) => WEB_STREAM_CLASS.test(name))
      .map((name) => [name, Reflect.get(globalThis, name)]),
  ),
}
