import type { Change } from '../fs/change'
import type { Draft } from '../fs/draft'
import { concatBytes, sameEntry, type Entry } from '../fs/entry'
import { mergeText } from '../fs/merge-text'
import { byteLines, isBinary } from '../fs/text'
import type { ReplayResult, Resolution, Step } from '../protocol/workspace'

const LABELS = { ours: 'main copy', theirs: 'branch' }

/**
 * Makes changes on files that may have moved on from `before`, with a three-way merge where they have.
 * While a file conflicts and `resolve` has no answer for it, the draft stays as it was.
 */
export async function replay(
  files: Draft,
  steps: readonly Step[],
  resolve: (path: string) => Resolution | undefined,
): Promise<ReplayResult> {
  const conflicts = new Set<string>()
  const results = new Map<string, Entry | undefined>()
  for (const step of steps) {
    const { path, before, after } = await narrowed(files, step)
    const current = results.has(path) ? results.get(path) : files.tree.get(path)
    if (sameEntry(current, after)) continue
    const merged = sameEntry(current, before)
      ? { entry: after, isClean: true }
      : await merge(files, current, before, after)
    const resolution = merged?.isClean ? 'mark' : resolve(path)
    if (resolution === 'keep') continue
    if (resolution === 'mark' && merged) results.set(path, merged.entry)
    else results.set(path, after)
    if (!resolution || (resolution === 'mark' && !merged)) conflicts.add(path)
  }
  // A conflict on the way costs nothing if the file ends as it is now.
  const real = [...conflicts].filter((path) => !sameEntry(results.get(path), files.tree.get(path)))
  if (real.length > 0) return { conflicts: real }
  return {
    changes: await files.apply(Array.from(results, ([path, entry]) => ({ path, content: entry ?? null }))),
  }
}

/** The change that a step's lines make by themselves. */
async function narrowed(files: Draft, { lines, ...change }: Step): Promise<Change> {
  const { path, before, after } = change
  if (!lines || !before || !after) return change
  const linesOf = async ({ hash }: Entry) => byteLines(await files.blobs.get(hash)).map(({ bytes }) => bytes)
  const [old, taken] = await Promise.all([linesOf(before), linesOf(after)])
  const bytes = concatBytes([
    ...old.slice(0, lines.before.from),
    ...taken.slice(lines.after.from, lines.after.to),
    ...old.slice(lines.before.to),
  ])
  return {
    path,
    before,
    after: { mode: before.mode, hash: await files.blobs.put(bytes), size: bytes.length },
  }
}

const isRegular = (entry: Entry | undefined): entry is Entry =>
  entry?.mode === 'file' || entry?.mode === 'executable'

/** Undefined where there are no lines to merge: one side is deleted, a link, or binary. */
async function merge(
  files: Draft,
  ours: Entry | undefined,
  base: Entry | undefined,
  theirs: Entry | undefined,
): Promise<{ entry: Entry | undefined; isClean: boolean } | undefined> {
  if (!isRegular(ours) || !isRegular(theirs)) return undefined
  const mode = ours.mode === base?.mode ? theirs.mode : ours.mode
  if (ours.hash === base?.hash) return { entry: { ...theirs, mode }, isClean: true }
  if (theirs.hash === base?.hash) return { entry: { ...ours, mode }, isClean: true }

  const read = async (entry: Entry | undefined) =>
    isRegular(entry) ? files.blobs.get(entry.hash) : new Uint8Array()
  const versions = await Promise.all([ours, base, theirs].map(read))
  if (versions.some(isBinary)) return undefined
  const { bytes, isClean } = mergeText(versions, LABELS)
  return { entry: { mode, hash: await files.blobs.put(bytes), size: bytes.length }, isClean }
}
