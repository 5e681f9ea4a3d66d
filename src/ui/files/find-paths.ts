import fuzzysort, { type Result } from 'fuzzysort'
import type { Tree } from '../../fs/tree'

/** Ranking costs far more than matching, and one letter matches most of a large project. */
const MAX_RANKED = 500

interface Listing {
  files: string[]
  /** Each ends in a slash. */
  folders: string[]
}

const listings = new WeakMap<Tree, Listing>()

/** Everything outside node_modules, the shallowest first. */
export function listPaths(tree: Tree): Listing {
  const known = listings.get(tree)
  if (known) return known
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    for (const [name, { mode }] of tree.children(folder.slice(0, -1))) {
      if (mode !== 'folder') files.push(folder + name)
      else if (name !== 'node_modules') folders.push(`${folder}${name}/`)
    }
  }
  const listing = { files, folders: folders.slice(1) }
  listings.set(tree, listing)
  return listing
}

/** The best matches for what was typed, from lists that each offer their likeliest paths. */
export function findPaths(query: string, lists: string[][], limit: number): readonly Result[] {
  const paths = lists.flatMap((list) => (list.length > MAX_RANKED ? likeliest(query, list) : list))
  return fuzzysort.go(query, paths, { limit, threshold: 0 })
}

function likeliest(query: string, paths: string[]): string[] {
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
    for (const path of paths) {
      if (patterns.every((it) => it.test(path)) && found.add(path).size === MAX_RANKED) return [...found]
    }
  }
  return [...found]
}
