import { basename } from '../fs/path'
import { byteString } from '../fs/text'
import { readBlob } from './objects'
import type { Repository } from './repository'
import { isRegular, sortByPath, type ItemChange } from './trees'

const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'
const LEAST_SIMILARITY = 50
/** Past this many pairs of a deleted and an added file, only exact renames are found. */
const MOST_PAIRS = 10_000

export interface FileChange extends ItemChange {
  rename?: { from: string; similarity: number }
}

/** Pairs deleted files with added ones that are at least half the same. */
export async function withRenames(repo: Repository, changes: readonly ItemChange[]): Promise<FileChange[]> {
  const deleted = new Set(changes.filter(({ before, after }) => !after && before?.id !== EMPTY_BLOB))
  const added = new Set(changes.filter(({ before }) => !before))
  const renames: FileChange[] = []
  const paired = new Set<ItemChange>()
  function pair(from: ItemChange, to: ItemChange, similarity: number): void {
    if (paired.has(from) || paired.has(to)) return
    paired.add(from).add(to)
    renames.push({ ...to, before: from.before, rename: { from: from.path, similarity } })
  }

  const sources = new Map<string, ItemChange[]>()
  for (const change of deleted) {
    if (!sources.has(change.before!.id)) sources.set(change.before!.id, [])
    sources.get(change.before!.id)!.push(change)
  }
  for (const to of added) {
    const equal = sources.get(to.after!.id)?.filter((from) => !paired.has(from)) ?? []
    const from = equal.find(({ path }) => basename(path) === basename(to.path)) ?? equal[0]
    if (from) pair(from, to, 100)
  }

  const olds = [...deleted].filter((change) => !paired.has(change) && isRegular(change.before))
  const news = [...added].filter((change) => !paired.has(change) && isRegular(change.after))
  if (olds.length > 0 && olds.length * news.length <= MOST_PAIRS) {
    const prints = await Promise.all(
      olds.map(async ({ before }) => fingerprint(await readBlob(repo, before!.id))),
    )
    const candidates: { from: ItemChange; to: ItemChange; score: number }[] = []
    for (const to of news) {
      const print = fingerprint(await readBlob(repo, to.after!.id))
      olds.forEach((from, position) =>
        candidates.push({ from, to, score: likeness(prints[position]!, print) }),
      )
    }
    for (const { from, to, score } of candidates.sort((a, b) => b.score - a.score)) {
      if (score >= LEAST_SIMILARITY) pair(from, to, Math.floor(score))
    }
  }
  return paired.size === 0
    ? [...changes]
    : sortByPath([...changes.filter((change) => !paired.has(change)), ...renames])
}

interface Fingerprint {
  size: number
  /** Bytes, by the piece that they are in. Like git, it cuts at each line end and after 64 bytes. */
  pieces: Map<string, number>
}

function fingerprint(bytes: Uint8Array): Fingerprint {
  const pieces = new Map<string, number>()
  for (const piece of byteString(bytes)
    .replaceAll('\r\n', '\n')
    .match(/[^\n]{0,63}\n|[^\n]{1,64}/g) ?? []) {
    pieces.set(piece, (pieces.get(piece) ?? 0) + piece.length)
  }
  return { size: bytes.length, pieces }
}

function likeness(a: Fingerprint, b: Fingerprint): number {
  const larger = Math.max(a.size, b.size)
  if (Math.min(a.size, b.size) * 100 < larger * LEAST_SIMILARITY) return 0
  let shared = 0
  for (const [piece, size] of a.pieces) shared += Math.min(size, b.pieces.get(piece) ?? 0)
  return (shared * 100) / larger
}
