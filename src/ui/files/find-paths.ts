import fuzzysort, { type Result } from 'fuzzysort'
import type { Tree } from '../../fs/tree'
import type { Work } from '../kit/slices'

/** Ranking costs far more than matching, and one letter matches most of a large project. */
const MAX_RANKED = 500

const PATHS_A_STEP = 1000

interface Listing {
  files: string[]
  /** Each ends in a slash. */
  folders: string[]
}

const listings = new WeakMap<Tree, Listing>()

/** Everything outside node_modules, the shallowest first. */
export function* listPaths(tree: Tree): Work<Listing> {
  const known = listings.get(tree)
  if (known) return known
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    for (const [name, { mode }] of tree.children(folder.slice(0, -1))) {
      if (mode !== 'folder') files.push(folder + name)
      else if (name !== 'node_modules') folders.push(`${folder}${name}/`)
    }
    yield
  }
  const listing = { files, folders: folders.slice(1) }
  listings.set(tree, listing)
  return listing
}

/** The best matches for what was typed, from lists that each offer their likeliest paths. */
export function* findPaths(query: string, lists: string[][], limit: number): Work<readonly Result[]> {
  const paths: string[] = []
  for (const list of lists) paths.push(...(list.length > MAX_RANKED ? yield* likeliest(query, list) : list))
  yield
  return fuzzysort.go(query, paths, { limit, threshold: 0 })
}

function* likeliest(query: string, paths: string[]): Work<string[]> {
  const words = query
    .trim()
    .split(/\s+/)
    .map((word) => Array.from(word, (letter) => `\\u{${letter.codePointAt(0)!.toString(16)}}`))
  const eachWord = (source: (letters: string[]) => string) => words.map((it) => new RegExp(source(it), 'iu'))
  const fromBestToWorst = [
    eachWord((letters) => `(?:^|/)${letters.join('')}[^/]*/?$`),
    eachWord((letters) => letters.join('')),
    eachWord((letters) => `^${letters.map((letter) => `[^${letter}]*${letter}`).join('')}`),
    // Ranking ignores accents, which these patterns do not.
    [/\P{ASCII}/u],
  ]
  const found = new Set<string>()
  for (const patterns of fromBestToWorst) {
    for (const [position, path] of paths.entries()) {
      if (position % PATHS_A_STEP === 0) yield
      if (patterns.every((it) => it.test(path)) && found.add(path).size === MAX_RANKED) return [...found]
    }
  }
  return [...found]
}
