import { namesIn, type Locked, type LockedPackages } from './lockfile'
import { byName, LISTS, overridesOf, type Manifest } from './manifest'
import { meets, parseSpec, type Spec } from './spec'

export interface Edge {
  /** The name that the code imports. */
  folder: string
  spec: Spec
  dev: boolean
  optional: boolean
  peer: boolean
}

/** An optional peer keeps only what npm installed for that reason. */
const keeps = (edge: Edge, { locked }: Place): boolean =>
  !(edge.peer && edge.optional) || Boolean(locked.peer && locked.optional)

/** The project, or a package at its place under `node_modules`. */
export class Place {
  readonly parent: Place | undefined
  readonly folder: string
  readonly location: string
  readonly locked: Locked
  readonly children = new Map<string, Place>()
  private readonly overrides: Map<string, Spec>
  private knownEdges: Map<string, Edge> | undefined

  /** The tree that a lockfile describes. An entry whose parent is missing is dropped. */
  static root(manifest: Manifest, packages: LockedPackages): Place {
    const root = new Place(
      undefined,
      '',
      { ...manifest, version: manifest.version ?? '' },
      overridesOf(manifest),
    )
    for (const [location, locked] of [...packages].sort(([a], [b]) => a.length - b.length)) {
      const names = namesIn(location)
      const folder = names.pop()!
      names.reduce<Place | undefined>((place, name) => place?.children.get(name), root)?.add(folder, locked)
    }
    return root
  }

  private constructor(
    parent: Place | undefined,
    folder: string,
    locked: Locked,
    overrides: Map<string, Spec>,
  ) {
    this.parent = parent
    this.folder = folder
    this.location = parent ? `${parent.location && `${parent.location}/`}node_modules/${folder}` : ''
    this.locked = locked
    this.overrides = overrides
  }

  get name(): string {
    return this.locked.name ?? this.folder
  }

  get version(): string {
    return this.locked.version
  }

  get label(): string {
    return this.parent ? `${this.folder}@${this.version}` : 'package.json'
  }

  /** By folder name. What a package brings along in its own tarball is not among them. */
  get edges(): Map<string, Edge> {
    return (this.knownEdges ??= this.readEdges())
  }

  /** Replaces any child of that name. */
  add(folder: string, locked: Locked): Place {
    const child = this.candidate(folder, locked)
    this.children.set(folder, child)
    return child
  }

  /** What `add` would make, without adding it. */
  candidate(folder: string, locked: Locked): Place {
    return new Place(this, folder, locked, this.overrides)
  }

  /** What Node would find on importing `folder` from here. */
  find(folder: string): Place | undefined {
    return this.children.get(folder) ?? this.parent?.find(folder)
  }

  isMet({ folder, spec, peer, optional }: Edge): boolean {
    const found = this.find(folder)
    return found ? meets(found, spec) : peer && optional
  }

  /** This place and all below it. */
  *all(): Generator<Place> {
    yield this
    for (const child of this.children.values()) yield* child.all()
  }

  /** This place and what it needs, nearest first. A loop over it may change the tree as it goes. */
  *reach(follows: (edge: Edge, to: Place) => boolean = keeps): Generator<Place> {
    const reached = new Set<Place>([this])
    for (const place of reached) {
      yield place
      for (const edge of place.edges.values()) {
        const to = place.find(edge.folder)
        if (to && follows(edge, to)) reached.add(to)
      }
      for (const child of place.children.values()) if (child.locked.inBundle) reached.add(child)
    }
  }

  private readEdges(): Map<string, Edge> {
    const { locked, parent } = this
    const edges = new Map<string, Edge>()
    if (locked.inBundle) return edges
    const bundled = parent ? (locked.bundleDependencies ?? []) : []
    for (const list of LISTS) {
      if (parent && list === 'devDependencies') continue
      for (const [folder, written] of Object.entries(locked[list] ?? {})) {
        const peer = list === 'peerDependencies'
        if (Array.isArray(bundled) ? bundled.includes(folder) : bundled && !peer) continue
        edges.set(folder, {
          folder,
          spec: (parent && this.overrides.get(folder)) ?? parseSpec(folder, written),
          dev: list === 'devDependencies',
          optional: peer
            ? locked.peerDependenciesMeta?.[folder]?.optional === true
            : list === 'optionalDependencies',
          peer,
        })
      }
    }
    return new Map([...edges].sort(([a], [b]) => byName(a, b)))
  }
}

/** What the project needs, each marked with the only kinds of dependency that lead to it. */
export function lockedPackages(root: Place): LockedPackages {
  const without = (skips: (edge: Edge) => boolean) => new Set(root.reach((edge) => !skips(edge)))
  const notDev = without((edge) => edge.dev)
  const notOptional = without((edge) => edge.optional)
  const notPeer = without((edge) => edge.peer)
  const neither = without((edge) => edge.dev || edge.optional)
  const [, ...needed] = root.reach()
  return new Map(
    needed.map((place) => {
      const dev = !notDev.has(place)
      const optional = !notOptional.has(place)
      const flags = {
        dev: dev || undefined,
        optional: optional || undefined,
        devOptional: (!dev && !optional && !neither.has(place)) || undefined,
        peer: !notPeer.has(place) || undefined,
      }
      return [place.location, { ...place.locked, ...flags }]
    }),
  )
}

/** The lockfile lists every platform's binaries, for npm elsewhere. None of them could run here. */
export function installable(root: Place, withDev: boolean): Place[] {
  const isNative = ({ locked }: Place) =>
    [locked.os ?? [], locked.cpu ?? []].flat().some((it) => it !== 'any' && !it.startsWith('!'))
  const [, ...places] = root.reach(
    (edge, to) => keeps(edge, to) && (withDev || !edge.dev) && !(edge.optional && isNative(to)),
  )
  return places.filter((place) => !place.locked.inBundle)
}

export function unmetEdges(root: Place): { from: Place; edge: Edge }[] {
  return [...root.reach()].flatMap((from) =>
    [...from.edges.values()]
      .filter((edge) => !from.isMet(edge) && (!edge.optional || from.find(edge.folder)))
      .map((edge) => ({ from, edge })),
  )
}

export function describeUnmet(from: Place, { folder, spec }: Edge): string {
  const found = from.find(folder)
  return `${from.label} needs ${folder}@${spec.wanted}, ${found ? `but finds ${found.label}` : 'which is missing'}`
}
