import type { Write } from '../../fs/change'
import { checkProjectSize } from '../../fs/limits'
import { basename, joinPath } from '../../fs/path'
import { encodeText } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import type { Place } from './graph'
import type { LockedPackages } from './lockfile'
import { byName } from './manifest'
import type { Registry } from './registry'
import { extract } from './tarball'

const PARALLEL_DOWNLOADS = 12

export interface Layout {
  /** By path, relative to the project's root. */
  writes: Map<string, Write>
  added: Place[]
  removed: number
}

/** The writes that make `folder`'s `node_modules` hold exactly `wanted`. `present` is what it holds now. */
export async function layOut(
  tree: Tree,
  folder: string,
  present: LockedPackages,
  wanted: Place[],
  registry: Registry,
  onProgress: (done: number, total: number) => void,
): Promise<Layout> {
  const at = (path: string) => joinPath(folder, path)
  const isCurrent = ({ location, locked, parent }: Place): boolean =>
    !parent ||
    (present.get(location)?.version === locked.version &&
      present.get(location)?.integrity === locked.integrity &&
      tree.get(at(`${location}/package.json`)) !== undefined &&
      isCurrent(parent))
  const added = wanted.filter((place) => !isCurrent(place))
  const locations = new Set(wanted.map(({ location }) => location))
  const gone = [...present.keys()].filter((location) => !locations.has(location))

  const writes = new Map<string, Write>()
  const put = (write: Write) => writes.set(write.path, write)
  const cleared =
    present.size === 0
      ? ['node_modules']
      : [
          ...gone,
          ...added.map(({ location }) => location),
          ...['', ...locations].map((location) => joinPath(location, 'node_modules/.bin')),
        ]
  for (const location of cleared)
    for (const [path] of tree.entries(at(location))) put({ path, content: null })

  let [files, bytes, done] = [0, 0, 0]
  const queue = added.values()
  const download = async () => {
    for (const place of queue) {
      const programs = new Set(binsOf(place).map(([, target]) => target))
      for (const file of await extract(place.label, await registry.tarball(place.name, place.locked))) {
        checkProjectSize(++files, (bytes += file.bytes.length))
        const mode = file.executable || programs.has(file.path) ? 'executable' : 'file'
        put({ path: at(`${place.location}/${file.path}`), content: file.bytes, mode })
      }
      onProgress(++done, added.length)
    }
  }
  await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, download))

  // Of two programs with one name the last wins: a direct dependency's, else the first by name.
  const isDirect = ({ parent, folder: name }: Place) => Number(parent!.edges.has(name))
  for (const place of wanted.toSorted((a, b) => isDirect(a) - isDirect(b) || byName(b.folder, a.folder))) {
    for (const [name, target] of binsOf(place)) {
      const path = at(joinPath(place.parent!.location, `node_modules/.bin/${name}`))
      put({ path, content: encodeText(`../${place.folder}/${target}`), mode: 'symlink' })
    }
  }
  return { writes, added, removed: gone.length }
}

/** A package cannot name a link, or a target, outside its own folders. */
function binsOf({ locked }: Place): [name: string, target: string][] {
  return Object.entries(locked.bin ?? {}).flatMap(([written, path]) => {
    const name = basename(written.replaceAll('\\', '/'))
    const steps = path.split(/[/\\]/).filter((step) => step !== '' && step !== '.')
    return /^\.*$/.test(name) || steps.includes('..') ? [] : [[name, steps.join('/')] as [string, string]]
  })
}
