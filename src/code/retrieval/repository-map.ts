import { basename, dirname } from '../../fs/path'
import { plural } from '../../fs/text'
import type { IndexedFile } from './corpus'
import { holdersOf } from './ranking'
import { termOf, wordsOf } from './terms'

const NAMES_PER_FILE = 4
const FOLDERS = 12
/** Weighing a name looks at every file, so only so many are weighed. */
const LOOKUPS = 600_000

/** The largest folders, then the files whose names the rest of the project uses most, within `budget` characters. */
export function repositoryMap(files: readonly IndexedFile[], budget: number): string {
  const folders = new Map<string, string[]>()
  const summary = folderSummary(files).slice(0, budget / 3)
  let left = budget - summary.length - 30
  let shown = 0
  for (const { path, names } of byImportance(files)) {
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

function byImportance(files: readonly IndexedFile[]): { path: string; names: string[] }[] {
  const sources = files.filter(({ role }) => role === 'source')
  let lookups = 0
  const usersOf = (name: string) => {
    const words = wordsOf(name)
    if ((lookups += sources.length) > LOOKUPS) return 0
    // One word, such as `get`, is mostly used in other senses.
    return holdersOf(termOf(words.join('')), sources).length ** (words.length > 1 ? 1 : 0.4)
  }
  const depthOf = (path: string) => path.split('/').length
  return files
    .toSorted((a, b) => depthOf(a.path) - depthOf(b.path))
    .map(({ path, role, analysis }) => {
      const names = (role === 'source' ? analysis.publicNames.slice(0, 2 * NAMES_PER_FILE) : [])
        .map((name) => ({ name, users: usersOf(name) }))
        .sort((a, b) => b.users - a.users)
        .slice(0, NAMES_PER_FILE)
      return {
        path,
        names: names.map(({ name }) => name),
        weight: names[0]?.users ?? (role === 'source' ? 0 : -1),
      }
    })
    .sort((a, b) => b.weight - a.weight)
}
