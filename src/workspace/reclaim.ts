import { MAIN_COPY } from '../protocol/workspace'
import { heldByChats } from '../storage/chats'
import type { PackIndex } from '../storage/database'
import { changeSetsOfTurn, trimJournal } from '../storage/journal'
import { PACK_BYTES, packSize } from '../storage/packs'
import { blobsHeldByGit } from './git-service'
import type { Grant } from './grant'
import type { Project } from './project'
import { GIT_DIR, ON_DISK } from './volumes'

/** Packs under this are gathered into larger ones, which open faster. */
const SMALL_PACK = PACK_BYTES / 16

/** A larger pack is written again once this share of it is of no use. */
const WASTE = 0.05

/** What one step may write, which bounds the memory and the free space that reclaiming needs. */
const STEP_BYTES = 4 * PACK_BYTES

/**
 * Removes the blobs and change sets that nothing needs, and returns the bytes freed. Each step is one
 * commit that leaves the project whole, so a crash between any two loses nothing.
 */
export function reclaim(project: Project, grants: () => Grant[]): Promise<number> {
  const stored = () => project.blobs.indexes().reduce((sum, index) => sum + packSize(index), 0)
  return project.keepHouse(async (housekeeping) => {
    const before = stored()
    const { needed, turns } = await whatIsNeeded(project, grants())
    for (const packs of inSteps(project.blobs.indexes(), needed)) {
      const hashes = packs.flatMap((index) => index.hashes).filter((hash) => needed.has(hash))
      const blobs = await Promise.all(
        hashes.map(async (hash) => [hash, await project.blobs.get(hash)] as const),
      )
      await housekeeping.repack(
        new Map(blobs),
        packs.map(({ pack }) => pack),
      )
    }
    await housekeeping.snapshot()
    await trimJournal(project.db, project.id, turns)
    return before - stored()
  })
}

/** `turns` are those whose receipts have yet to be worked out from their change sets. */
async function whatIsNeeded(
  project: Project,
  grants: Grant[],
): Promise<{ needed: Set<string>; turns: Set<string> }> {
  const { db, id } = project
  const { changes, openTurns } = await heldByChats(db, id)
  const turns = new Set([...openTurns, ...grants.flatMap(({ spec }) => spec.turn ?? [])])
  const changeSets = await Promise.all(Array.from(turns, (turn) => changeSetsOfTurn(db, id, turn)))
  const now = project.scratch()
  const needed = await blobsHeldByGit({ files: now.volume(MAIN_COPY), gitDir: now.volume(GIT_DIR) })

  const main = project.tree(MAIN_COPY)
  const others = [
    ...project.volumeNames().flatMap((name) => (name === ON_DISK ? [] : project.tree(name))),
    ...grants.flatMap((grant) => grant.heldTrees()),
  ]
  for (const [, { hash }] of main.entries()) needed.add(hash)
  for (const tree of others) for (const { after } of main.diff(tree)) if (after) needed.add(after.hash)
  for (const hash of project.justReplaced()) needed.add(hash)
  const ofTurns = changeSets.flat().flatMap(({ volumes }) => Object.values(volumes).flat())
  for (const { before, after } of [...changes, ...ofTurns])
    for (const entry of [before, after]) if (entry) needed.add(entry.hash)
  return { needed, turns }
}

/** The packs to write again. Those with nothing to keep go first: that needs no room, and makes some. */
function inSteps(indexes: PackIndex[], needed: ReadonlySet<string>): PackIndex[][] {
  const packs = indexes.map((index) => {
    const kept = index.sizes.filter((_, position) => needed.has(index.hashes[position]!))
    return {
      index,
      size: packSize(index),
      isEmpty: kept.length === 0,
      keptBytes: packSize({ ...index, sizes: kept }),
    }
  })
  const inUse = packs.filter(({ isEmpty }) => !isEmpty)
  const gathers = inUse.filter(({ size }) => size < SMALL_PACK).length > 1

  const steps = [packs.flatMap(({ index, isEmpty }) => (isEmpty ? index : []))]
  let room = 0
  for (const { index, size, keptBytes } of inUse) {
    const isWorthIt = size < SMALL_PACK ? gathers || keptBytes < size : size - keptBytes > WASTE * size
    if (!isWorthIt) continue
    if (room <= 0) {
      steps.push([])
      room = STEP_BYTES
    }
    steps.at(-1)!.push(index)
    room -= keptBytes
  }
  return steps.filter((step) => step.length > 0)
}
