import { basename, dirname, isInGitDir, isWithin, joinPath } from '../../fs/path'
import { resetFiles, resetIndex, writeWorkingFiles } from '../checkout'
import { indexRows } from '../export'
import { letterOf } from '../format/diff'
import { asLines } from '../format/paths'
import { commitNamed } from '../history'
import { editIndex, readIndex } from '../index-state'
import { shortId, subjectOf } from '../objects'
import { readPending, writePending } from '../pending'
import { advanceHead, readHead, writeRef } from '../refs'
import { visible, type Repository } from '../repository'
import { stage, workingItem } from '../staging'
import { readStatus } from '../status'
import { EMPTY_TREE, itemAt, listFiles, type ItemEdit } from '../trees'
import { revisionsAndPaths } from './diff'
import type { Invocation, LocalCommand } from './invocation'
import { asFolders } from './status'

const pathsOf = (rows: readonly { path: string }[]): string[] => rows.map(({ path }) => path)

const trackedPaths = async (repo: Repository): Promise<string[]> => [
  ...new Set(pathsOf(visible(repo, await indexRows(repo)))),
]

/** The paths in the index or in a tree. */
export const knownPaths = async (repo: Repository, tree: string): Promise<Set<string>> =>
  new Set([...(await trackedPaths(repo)), ...pathsOf(visible(repo, await listFiles(repo, tree)))])

/** The edits that stage the working state of the tracked files that match, and perhaps of new ones. */
export async function editsToStage(
  repo: Repository,
  matches: (path: string) => boolean,
  files: 'tracked' | 'all',
): Promise<ItemEdit[]> {
  const { unstaged, untracked, conflicts } = await readStatus(repo)
  const resolved = await Promise.all(
    conflicts.map(async ({ path, ours }) => ({
      path,
      after: ours?.mode === 'submodule' ? ours : await workingItem(repo, path, ours),
    })),
  )
  return [...unstaged, ...resolved, ...(files === 'all' ? untracked : [])].filter(({ path }) => matches(path))
}

export const add: LocalCommand = async (repo, call) => {
  if (!call.paths[0] && !call.has('all', 'update')) return { stderr: 'Nothing specified, nothing added.\n' }
  const { matches, checkAgainst } = call.pathspec()
  const edits = await editsToStage(repo, matches, call.has('update') ? 'tracked' : 'all')
  const named = call.paths
    .filter((written) => !written.startsWith(':'))
    .map((written) => call.resolve(written))

  const changed = new Set(pathsOf(edits))
  if (call.has('force') || named.some((path) => path !== '' && !changed.has(path))) {
    const ignored = pathsOf((await readStatus(repo)).ignored).map((path) => path.replace(/\/$/, ''))
    const refused = named.filter(
      (path) => repo.files.tree.stat(path) && ignored.some((each) => isWithin(path, each)),
    )
    if (refused[0] && !call.has('force')) {
      const stderr = `The following paths are ignored by one of your .gitignore files:\n${asLines(refused)}hint: Use -f if you really want to add them.\n`
      return { stderr, exitCode: 1 }
    }
    for (const folder of call.has('force') ? ignored : []) {
      for (const [path] of repo.files.tree.files(folder)) {
        if (matches(path) && !isInGitDir(path) && !repo.hides?.(path))
          edits.push({ path, after: await workingItem(repo, path, undefined) })
      }
    }
    checkAgainst([...pathsOf(edits), ...(await trackedPaths(repo))])
  }
  await stage(repo, edits)
  return call.has('verbose')
    ? asLines(edits.map(({ path, after }) => `${after ? 'add' : 'remove'} '${path}'`))
    : ''
}

export const rm: LocalCommand = async (repo, call) => {
  if (!call.paths[0]) throw new Error('No pathspec was given. Which files should I remove?')
  const { matches, checkAgainst } = call.pathspec()
  const paths = (await trackedPaths(repo)).filter(matches)
  checkAgainst(paths)
  const { index, staged, unstaged } = await readStatus(repo)
  for (const written of call.has('r') ? [] : call.paths) {
    const isFolder = (await itemAt(repo, index.tree, call.resolve(written)))?.mode === 'folder'
    if (isFolder) throw new Error(`not removing '${written}' recursively without -r`)
  }
  if (!call.has('force')) {
    const [inIndex = [], inFiles = []] = [staged, unstaged].map((changes) =>
      pathsOf(changes.filter(({ path, after }) => after && matches(path))),
    )
    const edited = new Set(inFiles)
    const onlyInIndex = inIndex.find((path) => edited.has(path))
    if (onlyInIndex)
      throw new Error(
        `'${onlyInIndex}' has staged content different from both the file and the HEAD (use -f to force removal)`,
      )
    const unsaved = inIndex[0] ?? inFiles[0]
    if (unsaved && !call.has('cached'))
      throw new Error(
        `'${unsaved}' has changes that are not committed (use --cached to keep the file, or -f to force removal)`,
      )
  }
  const edits = paths.map((path) => ({ path, after: undefined }))
  await editIndex(repo, edits)
  if (!call.has('cached')) await writeWorkingFiles(repo, edits)
  return asLines(paths.map((path) => `rm '${path}'`))
}

export const mv: LocalCommand = async (repo, call) => {
  const sources = call.paths.map((written) => call.resolve(written))
  const target = sources.pop()
  if (target === undefined || !sources[0]) throw new Error('usage: git mv <source>... <destination>')
  const isFolder = repo.files.tree.stat(target)?.mode === 'folder'
  const needsFolder =
    sources[1] ?? (call.paths.at(-1)!.endsWith('/') && repo.files.tree.get(sources[0])?.hash)
  if (needsFolder && !isFolder) throw new Error(`destination '${target}' is not a directory`)

  for (const source of sources) {
    const destination = isFolder ? joinPath(target, basename(source)) : target
    const refuse = (why: string) => new Error(`${why}, source=${source}, destination=${destination}`)
    const { tree, conflicts } = await readIndex(repo)
    const moved = (path: string) => destination + path.slice(source.length)
    const files = repo.files.tree.files(source).filter(([path]) => !repo.hides?.(path))
    const tracked = visible(repo, await listFiles(repo, tree)).filter(({ path }) => isWithin(path, source))
    if (!files[0] || !tracked[0]) throw refuse(files[0] ? 'not under version control' : 'bad source')
    if (repo.files.tree.stat(destination)) throw refuse('destination exists')
    if (isWithin(destination, source) || isInGitDir(destination)) throw refuse('cannot move it there')
    if (conflicts.some(({ path }) => isWithin(path, source))) throw refuse('conflicted')
    if (tracked.some(({ path }) => repo.hides?.(moved(path))))
      throw refuse('that is the name of a secret file')
    await repo.files.apply(
      files.flatMap(([path, content]) => [
        { path, content: null },
        { path: moved(path), content },
      ]),
    )
    await editIndex(
      repo,
      tracked.flatMap(({ path, item }) => [
        { path, after: undefined },
        { path: moved(path), after: item },
      ]),
    )
  }
  return ''
}

export const clean: LocalCommand = async (repo, call) => {
  if (!call.has('force', 'dry-run')) throw new Error('neither -n nor -f given; refusing to clean')
  const { matches } = call.pathspec(call.paths[0] ? call.paths : ['.'])
  const { index, untracked } = await readStatus(repo)
  const named = new Set(call.paths.map((written) => call.resolve(written)))
  const isInOtherRepository = (path: string): boolean =>
    path.includes('/') &&
    Boolean(repo.files.tree.stat(`${dirname(path)}/.git`) ?? isInOtherRepository(dirname(path)))
  const paths: string[] = []
  for (const { path } of untracked.filter((file) => matches(file.path))) {
    if (isInOtherRepository(path) && !named.has(path)) continue
    const isInNewFolder = dirname(path) !== call.cwd && !(await itemAt(repo, index.tree, dirname(path)))
    if (!isInNewFolder || call.has('d') || call.paths[0]) paths.push(path)
  }
  await repo.files.apply(paths.map((path) => ({ path, content: null })))
  // A folder stays while it holds something that is ignored.
  const shown = await asFolders(
    repo,
    index.tree,
    paths,
    (folder) => matches(folder) && !repo.files.tree.stat(folder),
  )
  return asLines(
    shown.map((path) => `${call.has('dry-run') ? 'Would remove' : 'Removing'} ${call.show(path)}`),
  )
}

export const restore: LocalCommand = async (repo, call) => {
  if (!call.paths[0]) throw new Error('you must specify path(s) to restore')
  const places = { index: call.has('staged'), files: call.has('worktree') || !call.has('staged') }
  const source = call.value('source')
  const tree = source
    ? (await commitNamed(repo, source)).tree
    : places.index
      ? (await readHead(repo)).tree
      : undefined
  const { matches, checkAgainst } = call.pathspec()
  checkAgainst([...(await knownPaths(repo, tree ?? EMPTY_TREE))])
  if (!tree) return restoreFromIndex(repo, call, matches)
  if (places.files) await resetFiles(repo, tree, matches)
  if (places.index) await resetIndex(repo, tree, matches)
  return ''
}

/** `git checkout` with paths. From a commit it adds and changes files, and removes none. */
export async function checkoutPaths(
  repo: Repository,
  call: Invocation,
  revision: string | undefined,
  paths: string[],
): Promise<string> {
  const { matches, checkAgainst } = call.pathspec(paths)
  if (!revision) {
    checkAgainst(await trackedPaths(repo))
    return restoreFromIndex(repo, call, matches)
  }
  const { tree } = await commitNamed(repo, revision)
  const chosen = new Set(pathsOf(visible(repo, await listFiles(repo, tree))).filter(matches))
  checkAgainst([...chosen])
  await resetFiles(repo, tree, (path) => chosen.has(path))
  await resetIndex(repo, tree, (path) => chosen.has(path))
  return ''
}

async function restoreFromIndex(
  repo: Repository,
  call: Invocation,
  matches: (path: string) => boolean,
): Promise<string> {
  const { unstaged, conflicts } = await readStatus(repo)
  const side = (['ours', 'theirs'] as const).find((option) => call.has(option))
  const conflicted = conflicts.filter(({ path }) => matches(path))
  if (conflicted[0] && !side) throw new Error(`path '${conflicted[0].path}' is unmerged`)
  await writeWorkingFiles(repo, [
    ...unstaged.filter(({ path }) => matches(path)).map(({ path, before }) => ({ path, after: before })),
    ...conflicted.map((conflict) => ({ path: conflict.path, after: conflict[side!] })),
  ])
  return ''
}

export const reset: LocalCommand = async (repo, call) => {
  const {
    revisions: [revision = 'HEAD'],
    paths,
  } = await revisionsAndPaths(repo, call)
  const head = await readHead(repo)
  const commit = revision === 'HEAD' && !head.id ? undefined : await commitNamed(repo, revision)
  const tree = commit?.tree ?? head.tree
  if (paths[0] && call.has('soft', 'hard')) throw new Error('Cannot do a hard or soft reset with paths.')
  if (
    call.has('soft') &&
    ((await readPending(repo))?.kind === 'merge' || (await readIndex(repo)).conflicts[0])
  )
    throw new Error('Cannot do a soft reset in the middle of a merge.')

  if (call.has('hard')) await resetFiles(repo, tree)
  if (!call.has('soft')) await resetIndex(repo, tree, call.pathspec(paths).matches)
  if (commit && !paths[0]) {
    await writeRef(repo, 'ORIG_HEAD', head.id ?? commit.id)
    await advanceHead(repo, commit.id, `reset: moving to ${revision}`)
    await writePending(repo, undefined)
  }
  if (call.has('hard') && commit) return `HEAD is now at ${shortId(commit.id)} ${subjectOf(commit.message)}\n`
  const unstaged = call.has('soft') ? [] : (await readStatus(repo)).unstaged
  const rows = unstaged.map((change) => `${letterOf(change)}\t${change.path}`)
  return rows[0] ? asLines(['Unstaged changes after reset:', ...rows]) : ''
}
