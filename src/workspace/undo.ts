import { diff3Merge } from 'node-diff3'
import { invert, type Change } from '../fs/change'
import type { Draft } from '../fs/draft'
import { concatBytes, sameEntry } from '../fs/entry'
import { byteLines, isBinary } from '../fs/text'
import { isInNodeModules } from '../fs/path'
import type { UndoResult } from '../protocol/workspace'
import type { ChangeSet } from '../storage/database'
import { GIT_DIR, type Project } from './project'

/**
 * The net change of a turn's change sets. A path appears again only where someone else changed it
 * in between, so that their edit is in neither diff.
 */
export function receiptOf(changeSets: readonly ChangeSet[]): Change[] {
  const runs: Change[] = []
  const lastRun = new Map<string, number>()
  for (const change of changeSets.flatMap(({ volumes }) => volumes[workingCopyIn(volumes) ?? ''] ?? [])) {
    if (isInNodeModules(change.path)) continue
    const position = lastRun.get(change.path) ?? -1
    const run = runs[position]
    if (run && sameEntry(run.after, change.before)) runs[position] = { ...run, after: change.after }
    else lastRun.set(change.path, runs.push(change) - 1)
  }
  return runs.filter(({ before, after }) => !sameEntry(before, after))
}

/** Only working files go back: a commit that the turn made stays on its branch. */
export function undoTurn(
  project: Project,
  changeSets: readonly ChangeSet[],
  overwrite: boolean,
): Promise<UndoResult> {
  const copy = changeSets.map(({ volumes }) => workingCopyIn(volumes)).find(Boolean)
  return project.transact(async (transaction) => {
    if (!copy) return { undone: [] }
    const files = transaction.volume(copy)
    const conflicts = await replay(files, invert(receiptOf(changeSets)), overwrite)
    if (conflicts.length === 0) return { undone: files.changes() }
    files.tree = files.base
    return { conflicts }
  })
}

const workingCopyIn = (volumes: ChangeSet['volumes']): string | undefined =>
  Object.keys(volumes).find((name) => name !== GIT_DIR)

/** Makes changes on files that may have moved on from `before`. Returns the paths where that failed. */
async function replay(files: Draft, changes: readonly Change[], overwrite: boolean): Promise<string[]> {
  const conflicts = new Set<string>()
  const results = new Map<string, Change['after']>()
  for (const change of changes) {
    const { path, before, after } = change
    const current = results.has(path) ? results.get(path) : files.tree.get(path)
    if (sameEntry(current, after)) continue
    const merged = sameEntry(current, before) ? undefined : await merge(files, change, current)
    if (merged || overwrite || sameEntry(current, before)) results.set(path, merged ?? after)
    else conflicts.add(path)
  }
  await files.apply(Array.from(results, ([path, entry]) => ({ path, content: entry ?? null })))
  return [...conflicts]
}

async function merge(
  files: Draft,
  { before, after }: Change,
  current: Change['after'],
): Promise<Change['after']> {
  if (!current?.hash || !before?.hash || !after?.hash) return undefined
  const sides = await Promise.all([current, before, after].map(({ hash }) => files.blobs.get(hash)))
  if (sides.some(isBinary)) return undefined

  const bytesOf = new Map<string, Uint8Array>()
  const [ours = [], base = [], theirs = []] = sides.map((side) =>
    byteLines(side).map(({ key, bytes }) => (bytesOf.set(key, bytes), key)),
  )
  const regions = diff3Merge(ours, base, theirs)
  if (regions.some((region) => region.conflict)) return undefined
  const bytes = concatBytes(regions.flatMap((region) => region.ok ?? []).map((key) => bytesOf.get(key)!))
  return { mode: current.mode, hash: await files.blobs.put(bytes), size: bytes.length }
}
