import type { Tree } from '../../fs/tree'
import { projectPathOf, resolvePath } from '../../protocol/engine'

export interface Completion {
  /** What to add at the cursor. */
  insert: string
  choices: string[]
}

export interface Candidates {
  tree: Tree
  cwd: string
  commands: readonly string[]
}

/** Completes a command's name at the start of a command, and a path anywhere else. */
export function complete(before: string, { tree, cwd, commands }: Candidates): Completion {
  const typed = before.match(/(?:\\.|[^\s;|&<>()=])+/g)?.at(-1) ?? ''
  const word = before.endsWith(typed) ? typed : ''
  const path = word.replace(/\\(.)/g, '$1')
  const start = path.slice(path.lastIndexOf('/') + 1)
  const preceding = before.slice(0, before.length - word.length).trimEnd()

  const folder = projectPathOf(resolvePath(cwd, path.slice(0, path.length - start.length)))
  const names =
    /(^|[;|&(])$/.test(preceding) && start === path
      ? commands
      : (folder === undefined ? [] : tree.children(folder))
          .filter(([name]) => start.startsWith('.') || !name.startsWith('.'))
          .map(([name, { mode }]) => (mode === 'folder' ? `${name}/` : name))
  const choices = names.filter((name) => name.startsWith(start)).sort()

  const [first = '', last = ''] = [choices[0], choices.at(-1)]
  let shared = start.length
  while (shared < first.length && first[shared] === last[shared]) shared++
  const rest = first.slice(start.length, shared).replace(/[^\p{L}\p{N}\p{M}_./@+,:-]/gu, '\\$&')
  return { insert: choices.length === 1 && !first.endsWith('/') ? `${rest} ` : rest, choices }
}

/** As many to a row as fit, so that no name is broken across two. */
export function inColumns(names: readonly string[], width: number): string {
  const row = names.join('  ')
  if (row.length <= width) return `${row}\n`
  const cell = Math.max(...names.map(({ length }) => length)) + 2
  const perRow = Math.max(1, Math.floor(width / cell))
  const endsRow = (index: number) => (index + 1) % perRow === 0 || index === names.length - 1
  return names.map((name, index) => (endsRow(index) ? `${name}\n` : name.padEnd(cell))).join('')
}
