import { dirname, isInNodeModules, joinPath } from '../fs/path'
import { clipMiddle, plainText } from '../fs/text'
import type { Tree } from '../fs/tree'
import type { Attachment, LogEntry } from './entry'

const RULES_CHARACTERS = 32_000

/** The rules that the model has been given, in their latest versions, by label. */
export function givenRules(entries: readonly LogEntry[]): Map<string, Attachment> {
  const attachments = entries.flatMap((entry) => ('context' in entry && entry.context) || [])
  return new Map(attachments.flatMap((it) => (it.kind === 'rules' ? [[it.label, it]] : [])))
}

/** The project's rules that cover `paths` and that the model has not been given as they now stand. */
export async function newRules(
  entries: readonly LogEntry[],
  tree: Tree,
  paths: readonly string[],
  readBlobs: (hashes: string[]) => Promise<Uint8Array[]>,
): Promise<Attachment[]> {
  const folders = new Set(paths.flatMap(foldersAbove))
  const files = [...folders].flatMap((folder) => ruleFilesIn(tree, folder))
  if (files.length === 0) return []

  const given = givenRules(entries)
  const fresh = files.filter(({ path, hash }) => given.get(path)?.seen?.[path] !== hash)
  const blobs = fresh.length > 0 ? await readBlobs(fresh.map(({ hash }) => hash)) : []
  return fresh.map(({ path, hash }, index) => ({
    kind: 'rules',
    label: path,
    text: clipMiddle(plainText(blobs[index]!), RULES_CHARACTERS),
    seen: { [path]: hash },
  }))
}

/** From the root down, so that the nearest rules come last. A dependency's rules are not the user's. */
function foldersAbove(path: string): string[] {
  const folder = dirname(path)
  if (folder === '') return ['']
  return isInNodeModules(folder) ? foldersAbove(folder) : [...foldersAbove(folder), folder]
}

function ruleFilesIn(tree: Tree, folder: string): { path: string; hash: string }[] {
  const named = (within: string, name: RegExp) =>
    tree
      .children(within)
      .filter(([child, { mode }]) => name.test(child) && mode !== 'folder' && mode !== 'symlink')
      .map(([child, { hash }]) => ({ path: joinPath(within, child), hash }))
  const files = [
    ...named(folder, /^(agents|claude)\.md$/i),
    ...(folder ? [] : named('.codebuddy', /^rules\.md$/i)),
  ]
  // CLAUDE.md is often a copy of AGENTS.md.
  return files.filter(({ hash }, index) => files.findIndex((file) => file.hash === hash) === index)
}
