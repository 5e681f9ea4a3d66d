import { unpackTar } from 'modern-tar'
import { LIMITS } from '../../fs/limits'
import { isInGitDir, normalizePath } from '../../fs/path'
import { readAtMost } from '../../fs/read-at-most'
import { messageOf } from '../../fs/text'

export interface PackedFile {
  path: string
  bytes: Uint8Array
  executable: boolean
}

export const MAX_DOWNLOAD_BYTES = LIMITS.fileBytes
const MAX_UNPACKED_BYTES = 256 * 1024 * 1024

const STRONGEST_FIRST = ['512', '384', '256', '1']

/** `integrity` is a Subresource Integrity list. Only its strongest algorithm counts. */
export async function checkIntegrity(label: string, bytes: BufferSource, integrity: string): Promise<void> {
  const hashes = integrity.split(/\s+/).map((hash) => hash.split('?')[0]!)
  const bits = STRONGEST_FIRST.find((it) => hashes.some((hash) => hash.startsWith(`sha${it}-`)))
  if (!bits) throw new Error(`${label} has no checksum to verify it with.`)
  const digest = new Uint8Array(await crypto.subtle.digest(`SHA-${bits}`, bytes))
  if (!hashes.includes(`sha${bits}-${btoa(String.fromCharCode(...digest))}`)) {
    throw new Error(
      `${label} failed its integrity check: the download is not the one that was published or locked.`,
    )
  }
}

/** The regular files of a package. As in npm, links are dropped, and the top folder may have any name. */
export async function extract(label: string, tarball: Uint8Array<ArrayBuffer>): Promise<PackedFile[]> {
  try {
    const unzipped = new Blob([tarball]).stream().pipeThrough(new DecompressionStream('gzip'))
    const entries = await unpackTar(await readAtMost(unzipped, MAX_UNPACKED_BYTES, 'It'), { strict: true })
    return entries.flatMap(({ header, data }) => {
      const path = normalizePath(header.name.replace(/^(\.\/)*[^/]*\/*/, ''))
      if (header.type !== 'file' || path === '' || isInGitDir(path)) return []
      return [{ path, bytes: data ?? new Uint8Array(), executable: ((header.mode ?? 0) & 0o100) !== 0 }]
    })
  } catch (error) {
    throw new Error(`${label} could not be unpacked. ${messageOf(error)}`)
  }
}
