import type { Tree } from '../../../fs/tree'
import { findPaths, listPaths } from '../../files/find-paths'
import type { Work } from '../../kit/slices'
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

/** What could finish the command or the `@path` that `typed` ends in. */
export function* completions(
  typed: string,
  commands: readonly SlashCommand[],
  tree: Tree,
): Work<Completion[]> {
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
  const paths = yield* matchingPaths(mention[1] ?? mention[2]!, tree)
  return paths.map((path) => ({
    label: path,
    insert: /\s/.test(path) ? `@"${path}" ` : `@${path} `,
    from: typed.length - mention[0].length,
  }))
}

function* matchingPaths(query: string, tree: Tree): Work<string[]> {
  if (query) {
    const { files, folders } = yield* listPaths(tree)
    return (yield* findPaths(query, [files, folders], MAX_PATHS)).map(({ target }) => target)
  }
  const names = tree.children('').map(([name, entry]) => (entry.mode === 'folder' ? `${name}/` : name))
  return names.sort((a, b) => a.localeCompare(b)).slice(0, MAX_PATHS)
}
