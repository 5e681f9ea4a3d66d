import { bytesToHex, hexToBytes } from '@noble/hashes/utils.js'
import { Buffer } from 'buffer'
import { concatBytes } from '../fs/entry'
import { modeOf, OCTAL_MODES, sortByPath, type Item } from './trees'

// The format is gitformat-index(5). isomorphic-git keeps its reader and writer to itself.

export interface IndexRow {
  path: string
  item: Item
  /** 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs. */
  stage: number
  /** Of the working file, when git last looked. */
  size?: number
  /** Left out of a sparse checkout. */
  isSparse?: boolean
}

const HEADER = 12
const AT = { mode: 24, size: 36, id: 40, flags: 60, name: 62 }
const [EXTENDED, SKIP_WORKTREE, INTENT_TO_ADD] = [0x4000, 0x4000, 0x2000]

/** Entries are padded with one to eight NULs to a multiple of eight bytes. */
const padded = (length: number): number => (length + 8) & ~7

/** Undefined for a split index, whose rows are spread over several files. */
export function decodeIndex(file: Uint8Array): IndexRow[] | undefined {
  const bytes = Buffer.from(file)
  const version = bytes.readUInt32BE(4)
  const rows: IndexRow[] = []
  let name: Uint8Array = new Uint8Array()
  let start = HEADER
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const flags = bytes.readUInt16BE(start + AT.flags)
    const extended = flags & EXTENDED ? bytes.readUInt16BE(start + AT.name) : 0
    let at = start + AT.name + (flags & EXTENDED ? 2 : 0)
    let shared = 0
    if (version === 4) {
      // Each name says how many bytes to drop from the end of the one before it.
      let dropped = file[at]! & 0x7f
      while (file[at++]! & 0x80) dropped = ((dropped + 1) << 7) | (file[at]! & 0x7f)
      shared = name.length - dropped
    }
    const end = file.indexOf(0, at)
    name = concatBytes([name.subarray(0, shared), file.subarray(at, end)])
    if (!(extended & INTENT_TO_ADD)) {
      rows.push({
        path: Buffer.from(name).toString().replace(/\/$/, ''),
        item: {
          mode: modeOf(bytes.readUInt32BE(start + AT.mode)),
          id: bytesToHex(file.subarray(start + AT.id, start + AT.flags)),
        },
        stage: (flags >> 12) & 3,
        size: bytes.readUInt32BE(start + AT.size),
        isSparse: Boolean(extended & SKIP_WORKTREE),
      })
    }
    start = version === 4 ? end + 1 : start + padded(end - start)
  }
  return bytes.toString('latin1', start, start + 4) === 'link' ? undefined : rows
}

/** Times and sizes are left at zero, which makes git compare contents. */
export async function encodeIndex(rows: readonly IndexRow[]): Promise<Uint8Array> {
  const header = Buffer.alloc(HEADER)
  header.write('DIRC')
  header.writeUInt32BE(2, 4)
  header.writeUInt32BE(rows.length, 8)
  const entries = sortByPath(rows).map(({ path, item, stage }) => {
    const name = Buffer.from(path)
    const entry = Buffer.alloc(padded(AT.name + name.length))
    entry.writeUInt32BE(parseInt(OCTAL_MODES[item.mode], 8), AT.mode)
    entry.set(hexToBytes(item.id), AT.id)
    entry.writeUInt16BE((stage << 12) | Math.min(name.length, 0xfff), AT.flags)
    entry.set(name, AT.name)
    return entry
  })
  const body = concatBytes([header, ...entries])
  return concatBytes([body, new Uint8Array(await crypto.subtle.digest('SHA-1', body))])
}
