import { basename, dirname } from '../../fs/path'
import { plural } from '../../fs/text'
import { findTerm } from './analysis'
import type { IndexedFile } from './corpus'
import { termOf, wordsOf, type Term } from './terms'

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
  const depthOf = (path: string) => path.split('/').length
  const namesOf = ({ role, analysis }: IndexedFile) =>
    role === 'source' ? analysis.publicNames.slice(0, 2 * NAMES_PER_FILE) : []
  const shallowFirst = files.toSorted((a, b) => depthOf(a.path) - depthOf(b.path))
  const sources = files.filter(({ role }) => role === 'source')
  const weighed = shallowFirst
    .flatMap(namesOf)
    .slice(0, LOOKUPS / sources.length)
    .map((name) => {
      const words = wordsOf(name)
      // One word, such as `get`, is mostly used in other senses.
      return { name, term: termOf(words.join('')), trust: words.length > 1 ? 1 : 0.4 }
    })
  const holders = countHolders(
    weighed.map(({ term }) => term),
    sources,
  )
  const users = new Map(weighed.map(({ name, term, trust }) => [name, holders.get(term)! ** trust]))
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

/** For each term, how many files have it. */
function countHolders(terms: readonly Term[], files: readonly IndexedFile[]): Map<Term, number> {
  const distinct = [...new Set(terms)]
  const counts = new Uint32Array(distinct.length)
  // File by file, so that each one's postings are fetched from memory once.
  for (const { analysis } of files) {
    distinct.forEach((term, at) => {
      if (findTerm(analysis, term) >= 0) counts[at]!++
    })
  }
  return new Map(distinct.map((term, at) => [term, counts[at]!]))
}
