import type { Write } from '../fs/change'
import { hashBlob, type Entry } from '../fs/entry'
import { isInNodeModules } from '../fs/path'
import { isSecretPath } from '../fs/secrets'
import type { LeftOut } from '../protocol/workspace'
import { writeWorkingFiles } from './checkout'
import { withoutCr } from './conversion'
import { decodeIndex, type IndexRow } from './index-file'
import { writeIndex, type Conflict } from './index-state'
import { writeCommit, writeObject } from './objects'
import { advanceHead, readHead } from './refs'
import { readConfig, readGitFile, writeConfig, writeGitFiles, type Repository } from './repository'
import { compareWorkingFiles } from './status'
import { editTree, EMPTY_TREE, isRegular, listFiles } from './trees'

const CONFIG = '[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n'

export async function createRepository(repo: Repository, branch = 'main'): Promise<void> {
  await writeGitFiles(repo, { HEAD: `ref: refs/heads/${branch}\n`, config: CONFIG })
  await writeObject(repo, { type: 'tree', body: new Uint8Array() })
}

/** Adopts the `.git` that came with an import, or starts a repository and says if that replaced one. */
export async function setUpRepository(repo: Repository): Promise<LeftOut[]> {
  const cameWithOne = repo.gitDir.tree.files().length > 0
  const imported = repo.files.tree
  // What cannot be read (SHA-256, reftable, objects kept elsewhere) must not keep the files from opening.
  if (await adopt(repo).catch(() => false)) return []
  repo.files.tree = imported
  await repo.gitDir.apply(repo.gitDir.tree.entries().map(([path]) => ({ path, content: null })))

  await createRepository(repo)
  const { untracked } = await compareWorkingFiles(repo, EMPTY_TREE)
  // Nobody chose to make this commit, and a later push would publish all that is in it.
  const tree = await editTree(
    repo,
    EMPTY_TREE,
    untracked.filter(({ path }) => !isSecretPath(path)),
  )
  await writeIndex(repo, { tree, conflicts: [] })
  const id = await writeCommit(repo, { tree, parent: [], message: 'Initial commit\n' })
  await advanceHead(repo, id, 'commit (initial): Initial commit')
  return cameWithOne
    ? [{ path: '.git', reason: 'its history could not be read, so a new one was started' }]
    : []
}

async function adopt(repo: Repository): Promise<boolean> {
  const config = (await readGitFile(repo, 'config')) ?? CONFIG
  const isForeign = /objectformat\s*=\s*sha256|refstorage\s*=\s*reftable/i.test(config)
  if (isForeign || !/^(ref: refs\/heads\/|[0-9a-f]{40}\b)/.test((await readGitFile(repo, 'HEAD')) ?? ''))
    return false

  const committed = await listFiles(repo, (await readHead(repo)).tree)
  const file = await repo.gitDir.read('index')
  const rows = (file && decodeIndex(file)) ?? committed.map((row): IndexRow => ({ ...row, stage: 0 }))
  const ours = rows.filter(({ stage }) => stage === 0 || stage === 2)
  const tree = await editTree(
    repo,
    EMPTY_TREE,
    ours.map(({ path, item }) => ({ path, after: item })),
  )
  await writeGitFiles(repo, { index: undefined, config: withoutCredentials(config) })
  await writeIndex(repo, { tree, conflicts: conflictsIn(rows) })
  if (/precomposeunicode\s*=\s*true/i.test(config)) await composeAccents(repo)
  await restoreWhatImportLost(repo, ours)
  if (await hadAutocrlf(repo, tree, ours)) await writeConfig(repo, 'core.autocrlf', 'true')
  return true
}

const withoutCredentials = (config: string): string =>
  config.replace(/(https?:\/\/)[^/\s]*@/gi, '$1').replace(/^\s*extraheader\s*=.*\n?/gim, '')

function conflictsIn(rows: readonly IndexRow[]): Conflict[] {
  const byPath = new Map<string, Conflict>()
  for (const { path, item, stage } of rows) {
    const side = ([undefined, 'base', 'ours', 'theirs'] as const)[stage]
    if (side) byPath.set(path, { ...byPath.get(path), path, [side]: item })
  }
  return [...byPath.values()]
}

/** macOS may store an accent in a name as two characters, where its git has recorded one. */
async function composeAccents({ files }: Repository): Promise<void> {
  const moves = files.tree.entries().flatMap(([path, entry]): Write[] => {
    const composed = path.normalize()
    if (composed === path || files.tree.stat(composed)) return []
    return [
      { path, content: null },
      { path: composed, content: entry },
    ]
  })
  await files.apply(moves)
}

/** Otherwise these would look like the user's own changes, and be committed. */
async function restoreWhatImportLost(repo: Repository, rows: readonly IndexRow[]): Promise<void> {
  const { tree } = repo.files
  // A browser's folder picker, and a zip from Windows, carry no modes.
  const hasModes = tree.files().some(([, { mode }]) => mode !== 'file')
  // On a disk without modes every file may look executable, and git is set to go by its index.
  const trustsModes = (await readConfig(repo, 'core.filemode')) !== 'false'
  const modes = rows.flatMap(({ path, item }): Write[] => {
    const entry = tree.get(path)
    if (!trustsModes && entry && isRegular(entry) && isRegular(item))
      return [{ path, content: { ...entry, mode: item.mode as Entry['mode'] } }]
    if (hasModes || entry?.mode !== 'file') return []
    const isLost = item.mode === 'executable' || (item.mode === 'symlink' && item.id === entry.hash)
    return isLost ? [{ path, content: { ...entry, mode: item.mode } }] : []
  })
  await repo.files.apply(modes)

  const missing = rows.filter(({ path, isSparse }) => (isSparse || isInNodeModules(path)) && !tree.stat(path))
  for (const { path, item } of missing.filter((row) => row.item.mode === 'folder')) {
    const inside = await listFiles(repo, item.id)
    await writeWorkingFiles(
      repo,
      inside.map((row) => ({ path: `${path}/${row.path}`, after: row.item })),
    )
  }
  await writeWorkingFiles(
    repo,
    missing.filter(({ item }) => item.mode !== 'folder').map(({ path, item }) => ({ path, after: item })),
  )
}

/** Git for Windows turns it on outside the repository. The sign is a CRLF file that git took for its LF blob. */
async function hadAutocrlf(repo: Repository, tree: string, rows: readonly IndexRow[]): Promise<boolean> {
  if (await readConfig(repo, 'core.autocrlf')) return false
  const sizes = new Map(rows.map(({ path, size }) => [path, size]))
  for (const { path, before } of (await compareWorkingFiles(repo, tree)).unstaged) {
    const bytes = await repo.files.read(path)
    if (bytes && bytes.length === sizes.get(path) && (await hashBlob(withoutCr(bytes))) === before?.id)
      return true
  }
  return false
}
