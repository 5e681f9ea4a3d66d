import type { Entry } from '../../fs/entry'
import { basename, dirname, joinPath, workingPath } from '../../fs/path'
import { isSecretPath } from '../../fs/secrets'
import { decodeText } from '../../fs/text'
import type { Tree } from '../../fs/tree'
import { PROJECT_ROOT } from '../../protocol/engine'
import type { ToolContext } from '../tool'

const MAX_LINKS = 16

/** The project path that a model means. An accent may be stored as two characters, as macOS does. */
export function resolvePath(tree: Tree, written: string): string {
  const path = workingPath(written === PROJECT_ROOT ? '' : written.replace(`${PROJECT_ROOT}/`, atStart))
  return tree.stat(path) ? path : respell(tree, path, (name) => name.normalize())
}

const atStart = (root: string, offset: number): string => (offset === 0 ? '' : root)

/** Like `resolvePath`, and on to where a symlink leads, which must be inside the project too. */
export async function followLinks(tree: Tree, written: string, { access }: ToolContext): Promise<string> {
  let path = resolvePath(tree, written)
  for (let hops = 0; hops < MAX_LINKS; hops++) {
    const names = path.split('/')
    const link = names.map((_, depth) => names.slice(0, depth + 1).join('/')).find((it) => isLink(tree, it))
    if (!link) return path
    const target = decodeText((await access.files.blobs([tree.get(link)!.hash]))[0]!)
    path = workingPath(
      (target.startsWith('/') ? target : joinPath(dirname(link), target)) + path.slice(link.length),
    )
  }
  throw new Error(`${written} is a loop of symbolic links.`)
}

const isLink = (tree: Tree, path: string): boolean => tree.get(path)?.mode === 'symlink'

/** The file or folder at `path`, or an error that points to what was probably meant. */
export function existing(tree: Tree, path: string): Entry {
  const entry = tree.stat(path)
  if (entry) return entry
  if (isSecretPath(path)) {
    throw new Error(
      `${path} does not exist or is hidden: secret files are absent until the user allows them.`,
    )
  }
  const stem = (name: string) => foldCase(basename(name)).replace(/(?<=.)\.[^.]+$/, '')
  const wanted = stem(path)
  const similar = tree
    .files('', (it, isFolder) => isFolder && basename(it) === 'node_modules')
    .flatMap(([it]) => (stem(it) === wanted ? [it] : []))
    .sort((a, b) => Number(dirname(b) === dirname(path)) - Number(dirname(a) === dirname(path)))
  const hint = similar.length > 0 ? `Did you mean ${similar.slice(0, 3).join(' or ')}?` : 'Find it with glob.'
  throw new Error(`${path} does not exist. ${hint}`)
}

export function existingFile(tree: Tree, path: string): Entry {
  const entry = existing(tree, path)
  if (entry.mode === 'folder')
    throw new Error(`${path || '.'} is a folder. Name a file: list_dir shows them.`)
  return entry
}

/** Two names that differ only in case cannot both be unpacked on macOS or Windows. */
export function checkCase(tree: Tree, path: string): void {
  const twin = respell(tree, path, foldCase)
  if (twin !== path) throw new Error(`The project spells this path ${twin}. Use that spelling.`)
}

const foldCase = (name: string): string => name.normalize().toLowerCase()

/** Spells each part of `path` as an existing name does that is equal under `fold`. */
function respell(tree: Tree, path: string, fold: (name: string) => string): string {
  return path.split('/').reduce((folder, name) => {
    if (tree.stat(joinPath(folder, name))) return joinPath(folder, name)
    const match = tree.children(folder).find(([other]) => fold(other) === fold(name))
    return joinPath(folder, match?.[0] ?? name)
  }, '')
}
