import isNewer from 'semver/functions/gt'
import { describeUnmet, type Edge, type Place } from './graph'
import type { Locked } from './lockfile'
import { NotFound, type Registry } from './registry'
import { meets } from './spec'

/** `strict` refuses a conflict with the project's own dependencies; `legacy` ignores peers altogether. */
export type PeerPolicy = 'strict' | 'force' | 'legacy'

const MAX_PLACEMENTS = 20_000
const MAX_DEPTH = 40

/** Adds to the tree until every dependency is met, keeping what already fits and hoisting the rest. */
export async function resolve(
  root: Place,
  registry: Pick<Registry, 'pick'>,
  peers: PeerPolicy,
  warn: (text: string) => void,
): Promise<void> {
  /** Edges that are being worked on, or that were given up. */
  const held = new Set<Edge>()
  let placements = 0

  const isOpen = (from: Place, edge: Edge) =>
    !held.has(edge) && !(edge.peer && peers === 'legacy') && !from.isMet(edge)

  function prefetch(from: Place): void {
    for (const edge of from.edges.values()) if (isOpen(from, edge)) registry.pick(edge.spec).catch(() => {})
  }

  async function meet(from: Place, edge: Edge): Promise<void> {
    if (!isOpen(from, edge)) return
    held.add(edge)
    const locked = await pick(from, edge)
    if (!locked) return
    // A peer is shared with the package above, so it cannot go below that.
    const lowest = (edge.peer && from.parent) || from
    const candidate = lowest.candidate(edge.folder, locked)
    const itsPeers = [...candidate.edges.values()].filter(({ peer }) => peer && peers !== 'legacy')
    // The dependent's own choice of a peer comes before the newest that the peer's range allows.
    for (const { folder } of itsPeers)
      if (lowest.edges.has(folder)) await meet(lowest, lowest.edges.get(folder)!)

    if (lowest !== from && !mayHold(lowest, candidate, edge, true)) return conflict(from, edge, lowest)
    const placed = highestPlace(lowest, candidate, edge, itsPeers).add(edge.folder, locked)
    if (++placements > MAX_PLACEMENTS || placed.location.split('node_modules/').length > MAX_DEPTH) {
      throw new Error(`The dependencies nest without end, or are too many, at ${placed.label}.`)
    }
    prefetch(placed)
    for (const next of placed.edges.values()) if (next.peer) await meet(placed, next)
    held.delete(edge)
  }

  async function pick(from: Place, { folder, spec, optional }: Edge): Promise<Locked | undefined> {
    try {
      const locked = await registry.pick(spec)
      return spec.name === folder ? locked : { ...locked, name: spec.name }
    } catch (error) {
      if (!(error instanceof NotFound)) throw error
      if (!optional) throw new Error(`${error.message} (${from.label} needs it.)`)
      warn(`Skipped an optional dependency of ${from.label}. ${error.message}`)
      return undefined
    }
  }

  function conflict(from: Place, edge: Edge, above: Place): void {
    const isOurs = above === root && (root.edges.has(edge.folder) || root.edges.has(from.folder))
    const what = `Conflicting peer dependency: ${describeUnmet(from, edge)}.`
    if (isOurs && peers === 'strict') throw new Error(`${what} Change a version, or pass --legacy-peer-deps.`)
    warn(what)
  }

  // A replacement can undo what an earlier package relied on, so go round until nothing moves.
  for (let before = -1; before !== placements;) {
    before = placements
    for (const place of root.reach()) {
      prefetch(place)
      for (const edge of place.edges.values()) await meet(place, edge)
    }
  }
}

function highestPlace(lowest: Place, candidate: Place, edge: Edge, itsPeers: Edge[]): Place {
  const sharesPeers = (place: Place) =>
    itsPeers.every((peer) => {
      const found = place.find(peer.folder)
      return found === lowest.find(peer.folder) && (!found || meets(found, peer.spec))
    })
  let highest = lowest
  // Above a copy that does not fit, the new one would never be found.
  while (highest.parent && !highest.children.has(edge.folder)) {
    if (!mayHold(highest.parent, candidate, edge, false) || !sharesPeers(highest.parent)) break
    highest = highest.parent
  }
  return highest
}

/** Whether `candidate` can go into the `node_modules` of `place` without taking away what others rely on. */
function mayHold(place: Place, candidate: Place, { folder, peer }: Edge, isLastChance: boolean): boolean {
  const own = place.edges.get(folder)
  if (own && !meets(candidate, own.spec)) return false
  const current = place.find(folder)
  if (!current) return true
  const replaces = current.parent === place
  if (replaces && !peer && !isNewer(candidate.version, current.version, { loose: true })) return false
  if (replaces && current.locked.inBundle) return false
  return [...place.all()].every((other) => {
    const edge = other.edges.get(folder)
    if (!edge || other.find(folder) !== current || !meets(current, edge.spec)) return true
    // An ordinary dependent can be given a copy of its own on the next round.
    return meets(candidate, edge.spec) || (isLastChance && !edge.peer)
  })
}
