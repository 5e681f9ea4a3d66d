import { concatBytes } from './entry'
import { formatBytes } from './limits'

/** All of a stream. It is cancelled as soon as it passes the limit. */
export async function readAtMost(
  stream: ReadableStream<Uint8Array>,
  limit: number,
  label: string,
): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = []
  let size = 0
  await stream.pipeTo(
    new WritableStream({
      write(part) {
        size += part.length
        if (size > limit) throw new Error(`${label} is larger than the limit of ${formatBytes(limit)}.`)
        parts.push(part)
      },
    }),
  )
  return concatBytes(parts)
}
