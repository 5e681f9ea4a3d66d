import { createSHA1, type IHasher } from 'hash-wasm'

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

let sha1: Promise<IHasher> | undefined

/** `crypto.subtle` would need a copy of the bytes behind their header, and makes another that it keeps for long. */
export async function hashBlob(bytes: Uint8Array): Promise<string> {
  return (await (sha1 ??= createSHA1())).init().update(`blob ${bytes.length}\0`).update(bytes).digest()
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
