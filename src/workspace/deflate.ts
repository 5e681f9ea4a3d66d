// One stream each way serves every file: setting one up costs more time and memory than a source file does.
import {
  Z_DEFAULT_STRATEGY,
  Z_FINISH,
  Z_STREAM_END,
  zlibDeflate,
  zlibDeflateInit2,
  zlibDeflateReset,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  ZStream,
} from 'pako'
import { release } from '../fs/release'

const RAW_WINDOW = -15
const NOTHING = new Uint8Array()

/** A small hash table, since a reset clears all of it. */
const [FASTEST, DEFLATE, MEMORY_LEVEL] = [1, 8, 5]

const [inflater, deflater] = [new ZStream(), new ZStream()]
zlibInflateInit2(inflater, RAW_WINDOW)
zlibDeflateInit2(deflater, FASTEST, DEFLATE, RAW_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY)

/** Stops when it has filled `room` bytes, so a bomb costs no more than the size that it declares. */
function run(stream: ZStream, step: typeof zlibInflate, input: Uint8Array, room: number) {
  const output = new Uint8Array(room)
  Object.assign(stream, { input, next_in: 0, avail_in: input.length, output, next_out: 0, avail_out: room })
  const isComplete = step(stream, Z_FINISH) === Z_STREAM_END
  const bytes = output.subarray(0, stream.next_out)
  // A stream must not keep the last file alive.
  stream.input = stream.output = NOTHING
  return { bytes, isComplete }
}

export function inflate(packed: Uint8Array, declaredSize: number): Uint8Array {
  zlibInflateReset(inflater)
  const { bytes } = run(inflater, zlibInflate, packed, declaredSize + 1)
  if (bytes.length > declaredSize) throw new Error('it unpacks to more than the zip declares')
  return bytes
}

/** Returns `bytes` themselves if deflating would not make them smaller. */
export function deflateIfSmaller(bytes: Uint8Array): Uint8Array {
  zlibDeflateReset(deflater)
  const deflated = run(deflater, zlibDeflate, bytes, bytes.length)
  if (deflated.isComplete && deflated.bytes.length < bytes.length) return deflated.bytes
  release(deflated.bytes)
  return bytes
}
