/** What a path holds. A symlink's content is its target. */
export interface Entry {
  readonly mode: 'file' | 'executable' | 'symlink' | 'folder'
  /** Git's blob id, so that status is a comparison of strings. Empty for a folder. */
  readonly hash: string
  readonly size: number
}

/** Keeps a folder in the tree while it is empty. A folder with files in it needs no entry. */
export const FOLDER: Entry = { mode: 'folder', hash: '', size: 0 }

export const sameEntry = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.hash === b?.hash && a?.mode === b?.mode

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'))

export async function hashBlob(bytes: Uint8Array): Promise<string> {
  const header = new TextEncoder().encode(`blob ${bytes.length}\0`)
  const digest = await crypto.subtle.digest('SHA-1', concatBytes([header, bytes]))
  return Array.from(new Uint8Array(digest), (byte) => HEX[byte]).join('')
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0))
  let offset = 0
  for (const part of parts) {
    whole.set(part, offset)
    offset += part.length
  }
  return whole
}
