import type { Request } from './arguments'
import { Place } from './graph'
import { packagesIn, type PackageFolder } from './package-folder'
import { meets } from './spec'

/** `npm ls`: what is installed, as a tree. With names, only the branches that lead to them. */
export function listInstalled(folder: PackageFolder, request: Request): { text: string; isSound: boolean } {
  const { all, names, omitDev } = request
  const root = Place.root(folder.manifest, packagesIn(folder.recordFile))
  const expanded = new Set<Place>()
  let isSound = true

  function branches(from: Place): string[] {
    const shown = [...from.edges.values()].flatMap((edge) => {
      const to = from.find(edge.folder)
      if ((!to && edge.optional) || (edge.dev && omitDev)) return []
      const isRepeat = to !== undefined && expanded.has(to)
      if (to) expanded.add(to)
      const below = to && !isRepeat && (all || names.length > 0) ? branches(to) : []
      if (names.length > 0 && !names.includes(edge.folder) && below.length === 0) return []
      const isMet = to !== undefined && meets(to, edge.spec)
      isSound &&= isMet
      const note = isMet ? (isRepeat ? ' deduped' : '') : ` invalid: ${edge.spec.wanted} is needed`
      return [{ line: to ? to.label + note : `UNMET DEPENDENCY ${edge.folder}@${edge.spec.wanted}`, below }]
    })
    return shown.flatMap(({ line, below }, index) => {
      const [first, rest] = index === shown.length - 1 ? ['└── ', '    '] : ['├── ', '│   ']
      return [first + line, ...below.map((it) => rest + it)]
    })
  }

  const lines = branches(root)
  const title = [root.name || 'project', root.version].filter(Boolean).join('@')
  return {
    text: [title, ...(lines.length > 0 ? lines : ['└── (empty)']), ''].join('\n'),
    isSound: isSound && (names.length === 0 || lines.length > 0),
  }
}
