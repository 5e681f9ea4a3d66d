import { basename, dirname } from '../../fs/path'
import { plural } from '../../fs/text'
import type { IndexedFile } from './corpus'
import type { Holders } from './holders'
import { termOf, wordsOf } from './terms'

const NAMES_PER_FILE = 4
const FOLDERS = 12
/** The map must be ready for a chat's first message, so only the shallowest names are weighed. */
const MAX_WEIGHED = 6000

/** The largest folders, then the files whose names the rest of the project uses most, within `budget` characters. */
export function repositoryMap(holders: Holders, budget: number): string {
  const { files } = holders
  const folders = new Map<string, string[]>()
  const summary = folderSummary(files).slice(0, budget / 3)
  let left = budget - summary.length - 30
  let shown = 0
  for (const { path, names } of byImportance(holders)) {
    const folder = `${dirname(path) || '.'}/`
    const line = `  ${basename(path)}${names.length > 0 ? `: ${names.join(', ')}` : ''}`
    left -= line.length + 1 + (folders.has(folder) ? 0 : folder.length + 1)
    if (left < 0) break
    folders.set(folder, [...(folders.get(folder) ?? []), line])
    shown++
  }
  const listing = [...folders.keys()].sort().flatMap((folder) => [folder, ...folders.get(folder)!.sort()])
  return (shown === files.length ? listing : [summary, 'Some of the most used:', ...listing]).join('\n')
}

function folderSummary(files: readonly IndexedFile[]): string {
  const counts = new Map<string, number>()
  for (const { path, role } of files) {
    const folder =
      dirname(path)
        .split('/', role === 'source' ? 2 : 1)
        .join('/') || '.'
    counts.set(folder, (counts.get(folder) ?? 0) + 1)
  }
  const largest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, FOLDERS)
  return `${plural(files.length, 'file')}: ${largest.map(([folder, count]) => `${folder}/ ${count}`).join(', ')}`
}

function byImportance(holders: Holders): { path: string; names: string[] }[] {
  const depthOf = (path: string) => path.split('/').length
  const namesOf = ({ role, analysis }: IndexedFile) =>
    role === 'source' ? analysis.publicNames.slice(0, 2 * NAMES_PER_FILE) : []
  const shallowFirst = holders.files.toSorted((a, b) => depthOf(a.path) - depthOf(b.path))
  const weighed = new Set(shallowFirst.flatMap(namesOf).slice(0, MAX_WEIGHED))
  const users = new Map(Array.from(weighed, (name) => [name, usersOfName(name, holders)]))
  const usersOf = (name = '') => users.get(name) ?? 0

  return shallowFirst
    .map((file) => {
      const names = namesOf(file)
        .sort((a, b) => usersOf(b) - usersOf(a))
        .slice(0, NAMES_PER_FILE)
      return { path: file.path, names, weight: file.role === 'source' ? usersOf(names[0]) : -1 }
    })
    .sort((a, b) => b.weight - a.weight)
}

/** How many source files use a name, as far as its spelling can be trusted to tell. */
function usersOfName(name: string, holders: Holders): number {
  const words = wordsOf(name)
  let users = 0
  holders.forEach(termOf(words.join('')), (at, count) => {
    if (count > 0 && holders.files[at]!.role === 'source') users++
  })
  // One word, such as `get`, is mostly used in other senses.
  return words.length > 1 ? users : users ** 0.4
}
