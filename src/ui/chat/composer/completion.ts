import fuzzysort from 'fuzzysort'
import { dirname, isInNodeModules } from '../../../fs/path'
import type { Tree } from '../../../fs/tree'
import { CHOICE_NAMES, type SlashCommand } from './slash'

export interface Completion {
  label: string
  detail?: string
  /** Takes the place of the text from `from` to the caret. */
  insert: string
  from: number
  /** The command is typed out already, so Enter runs it. */
  runs?: boolean
}

const MAX_PATHS = 8
/** Ranking costs far more than matching, and one letter matches most of a large project. */
const MAX_RANKED = 500

/** What could finish the command or the `@path` that `typed` ends in. */
export function completions(typed: string, commands: readonly SlashCommand[], tree: Tree): Completion[] {
  const command = /^\/([\w-]*)$/.exec(typed)?.[1]?.toLowerCase()
  if (command !== undefined) {
    return commands
      .filter(({ name }) => name.startsWith(command))
      .sort((a, b) => Number(b.name === command) - Number(a.name === command))
      .map(({ name, title, needsArgument }) => ({
        label: `/${name}`,
        detail: title,
        insert: `/${name} `,
        from: 0,
        runs: name === command && !needsArgument,
      }))
  }
  const mode = /^\/mode (\w*)$/i.exec(typed)?.[1]?.toLowerCase()
  if (mode !== undefined) {
    const names = CHOICE_NAMES.filter((name) => name.startsWith(mode))
    return names.map((name) => ({
      label: name,
      insert: `${name} `,
      from: typed.length - mode.length,
      runs: name === mode,
    }))
  }
  const mention = /(?<=^|[\s(])@(?:"([^"\n]*)|([^\s"]*))$/.exec(typed.slice(-300))
  if (!mention) return []
  return matchingPaths(mention[1] ?? mention[2]!, tree).map((path) => ({
    label: path,
    insert: /\s/.test(path) ? `@"${path}" ` : `@${path} `,
    from: typed.length - mention[0].length,
  }))
}

function matchingPaths(query: string, tree: Tree): string[] {
  if (query)
    return fuzzysort
      .go(query, candidates(query, pathsOf(tree)), { limit: MAX_PATHS, threshold: 0 })
      .map(({ target }) => target)
  const names = tree.children('').map(([name, entry]) => (entry.mode === 'folder' ? `${name}/` : name))
  return names.sort((a, b) => a.localeCompare(b)).slice(0, MAX_PATHS)
}

/** The paths worth ranking: those that hold the query whole, or else its letters in order. */
function candidates(query: string, paths: string[]): string[] {
  if (paths.length <= MAX_RANKED) return paths
  const letters = Array.from(query, (letter) => `\\u{${letter.codePointAt(0)!.toString(16)}}`)
  const first = (source: string) => {
    const pattern = new RegExp(source, 'iu')
    return paths.filter((path) => pattern.test(path)).slice(0, MAX_RANKED)
  }
  const whole = first(letters.join(''))
  return whole.length > 0 ? whole : first(`^${letters.map((letter) => `[^${letter}]*${letter}`).join('')}`)
}

const pathLists = new WeakMap<Tree, string[]>()

/** Files, and folders with a slash at the end. */
function pathsOf(tree: Tree): string[] {
  const known = pathLists.get(tree)
  if (known) return known
  const paths = new Set<string>()
  for (const [path] of tree.files('', isInNodeModules)) {
    paths.add(path)
    for (let folder = dirname(path); folder && !paths.has(`${folder}/`); folder = dirname(folder))
      paths.add(`${folder}/`)
  }
  const list = [...paths]
  pathLists.set(tree, list)
  return list
}
