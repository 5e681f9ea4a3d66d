import type { Attachment, LogEntry, UserMessage } from '../chat/entry'
import { newRules, withdrawnRules } from '../chat/rules'
import { formatBytes } from '../fs/limits'
import { isInNodeModules } from '../fs/path'
import { clipMiddle, isBinary, plainText } from '../fs/text'
import type { Tree } from '../fs/tree'
import type { Access } from '../protocol/files'

const FILE_CHARACTERS = 40_000
const SELECTION_CHARACTERS = 8000
const FOLDER_FILES = 200
const MAX_MENTIONS = 20

export interface Focus {
  path: string
  selection: { fromLine: number; toLine: number; text: string }
}

/** The project's rules, what the message mentions with `@`, and what the user is looking at. */
export async function projectAttachments(
  message: UserMessage,
  entries: readonly LogEntry[],
  /** As the turn's grant shows it, so that hidden files are not found. */
  tree: Tree,
  { blobs }: Access['files'],
  focus: Focus | undefined,
): Promise<Attachment[]> {
  const paths = mentionedPaths(message.text, tree)
  const active = focus && tree.get(focus.path) ? [focus] : []
  const named = [...paths, ...active.map(({ path }) => path)]
  // With the slash, a folder's own rules count as above it.
  const covered = ['', ...named.map((path) => (tree.get(path)?.hash ? path : `${path}/`))]
  const mentions = paths.map(async (path): Promise<Attachment> => {
    const entry = tree.stat(path)!
    if (entry.mode === 'folder') return { kind: 'file', label: `${path}/`, text: listing(tree, path) }
    const bytes = entry.size < 100 * FILE_CHARACTERS ? (await blobs([entry.hash]))[0] : undefined
    if (!bytes || isBinary(bytes)) {
      return { kind: 'file', label: path, text: `[${formatBytes(entry.size)}, not shown. Try read_file.]` }
    }
    const text = plainText(bytes)
    const seen = text.length <= FILE_CHARACTERS ? { [path]: entry.hash } : undefined
    return { kind: 'file', label: path, text: clipMiddle(text, FILE_CHARACTERS), seen }
  })
  return [
    ...withdrawnRules(entries, tree),
    ...(await newRules(entries, tree, covered, blobs)),
    ...(await Promise.all(mentions)),
    ...active.map(describeFocus),
  ]
}

function mentionedPaths(text: string, tree: Tree): string[] {
  const paths = [...text.matchAll(/(?<![\w.])@(?:"([^"\n]+)"|(\S+))/g)].flatMap(([, quoted, bare = '']) => {
    // A mention may end a sentence.
    const spellings = [quoted ?? bare, bare.replace(/(:\d+)?[.,;:!?)'"`]*$/, '')]
      .flatMap((path) => [path, path.normalize('NFC'), path.normalize('NFD')])
      .map((path) => path.replace(/^\.\/|\/$/g, ''))
    return spellings.find((path) => path !== '' && tree.stat(path)) ?? []
  })
  return [...new Set(paths)].slice(0, MAX_MENTIONS)
}

function listing(tree: Tree, folder: string): string {
  const paths = tree
    .files(folder, (path) => isInNodeModules(path.slice(folder.length)))
    .map(([path]) => path)
    .sort()
  const more = paths.length > FOLDER_FILES ? [`[${paths.length - FOLDER_FILES} more]`] : []
  return [...paths.slice(0, FOLDER_FILES), ...more].join('\n')
}

function describeFocus({ path, selection: { fromLine, toLine, text } }: Focus): Attachment {
  if (!text) return { kind: 'note', label: path, text: `The user has this file open, at line ${fromLine}.` }
  const selected = clipMiddle(text, SELECTION_CHARACTERS)
  return { kind: 'file', label: `${path}:${fromLine}-${toLine}`, text: `The user has selected:\n${selected}` }
}
