import { concatBytes } from '../../fs/entry'
import { byteLines, plainText } from '../../fs/text'

export type Resolution = 'ours' | 'theirs' | 'both'

export interface ConflictBlock {
  /** Where its first marker is, counting from 1. */
  line: number
  sides: Record<'ours' | 'theirs', { label: string; text: string }>
  /** The whole file with this block resolved, and every other byte as it was. */
  resolve(choice: Resolution): Uint8Array
}

export function findConflicts(bytes: Uint8Array): ConflictBlock[] {
  const lines = byteLines(bytes)
  const between = (from: number, to?: number) => concatBytes(lines.slice(from, to).map((line) => line.bytes))
  const side = (marker: number, content: Uint8Array) => ({
    label: plainText(lines[marker]!.bytes).slice(7).trim(),
    text: plainText(content),
  })

  const blocks: ConflictBlock[] = []
  let open: { start: number; base?: number; middle?: number } | undefined
  lines.forEach(({ key }, at) => {
    if (key.startsWith('<<<<<<< ')) open = { start: at }
    else if (open && key.startsWith('||||||| ')) open.base ??= at
    else if (open && /^={7}\r?\n/.test(key)) open.middle ??= at
    else if (open?.middle && key.startsWith('>>>>>>> ')) {
      const { start, middle, base = middle } = open
      const [ours, theirs] = [between(start + 1, base), between(middle + 1, at)]
      const kept = { ours: [ours], theirs: [theirs], both: [ours, theirs] }
      blocks.push({
        line: start + 1,
        sides: { ours: side(start, ours), theirs: side(at, theirs) },
        resolve: (choice) => concatBytes([between(0, start), ...kept[choice], between(at + 1)]),
      })
      open = undefined
    }
  })
  return blocks
}
