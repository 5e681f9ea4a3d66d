import { dirname, isInNodeModules, joinPath } from '../fs/path'
import { clipMiddle, isBinary, plainText } from '../fs/text'
import type { Tree } from '../fs/tree'
import type { Attachment, LogEntry } from './entry'

const RULES_CHARACTERS = 32_000

/** The rules that the model has been given, in their latest versions, by label. */
export function givenRules(entries: readonly LogEntry[]): Map<string, Attachment> {
  const attachments = entries.flatMap((entry) => ('context' in entry && entry.context) || [])
  return new Map(attachments.flatMap((it) => (it.kind === 'rules' ? [[it.label, it]] : [])))
}

/** Of `rules`, those that the model has not been given as they stand. */
export function notYetGiven(entries: readonly LogEntry[], rules: readonly Attachment[]): Attachment[] {
  const given = givenRules(entries)
  return rules.filter(({ label, seen }) => given.get(label)?.seen?.[label] !== seen?.[label])
}

/** Takes the place of each rules file that the model was given and that the project no longer has. */
export function withdrawnRules(entries: readonly LogEntry[], tree: Tree): Attachment[] {
  const isInForce = (path: string) => ruleFilesFor(tree, [path]).some((file) => file.path === path)
  return [...givenRules(entries).values()]
    .filter(({ label, seen }) => seen && !isInForce(label))
    .map(({ label }) => ({ kind: 'rules', label, text: 'What this file said earlier no longer applies.' }))
}

/** The project's rules that cover `paths` and that the model has not been given as they now stand. */
export async function newRules(
  entries: readonly LogEntry[],
  tree: Tree,
  paths: readonly string[],
  readBlobs: (hashes: string[]) => Promise<Uint8Array[]>,
): Promise<Attachment[]> {
  const files = ruleFilesFor(tree, paths)
  if (files.length === 0) return []

  const given = givenRules(entries)
  const fresh = files.filter(({ path, hash }) => given.get(path)?.seen?.[path] !== hash)
  const blobs = fresh.length > 0 ? await readBlobs(fresh.map(({ hash }) => hash)) : []
  return fresh.map(({ path, hash }, index) => ({
    kind: 'rules',
    label: path,
    text: rulesIn(blobs[index]!),
    seen: { [path]: hash },
  }))
}

const rulesIn = (bytes: Uint8Array): string =>
  isBinary(bytes)
    ? '[This file is not UTF-8 text, so its rules cannot be read. Ask the user to save it as UTF-8.]'
    : clipMiddle(plainText(bytes), RULES_CHARACTERS)

interface RuleFile {
  path: string
  hash: string
}

const ruleFilesFor = (tree: Tree, paths: readonly string[]): RuleFile[] =>
  [...new Set(paths.flatMap(foldersAbove))].flatMap((folder) => ruleFilesIn(tree, folder))

/** From the root down, so that the nearest rules come last. A dependency's rules are not the user's. */
function foldersAbove(path: string): string[] {
  const folder = dirname(path)
  if (folder === '') return ['']
  return isInNodeModules(folder) ? foldersAbove(folder) : [...foldersAbove(folder), folder]
}

function ruleFilesIn(tree: Tree, folder: string): RuleFile[] {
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
