// A plan's branch is two volumes: its working copy, and what that was copied from. Three more undo its merge.
import type { Change } from '../fs/change'
import { isInNodeModules } from '../fs/path'
import { MAIN_COPY, type Branch, type ReplayResult, type Resolution } from '../protocol/workspace'
import type { Project } from './project'
import { replay } from './replay'

const PREFIX = 'branch:'

const baseOf = (copy: string): string => `base:${copy}`

/** What undoing the last merge needs: the main copy on either side of it, and the base that it replaced. */
const lastMergeOf = (copy: string) => ({
  before: `before-merge:${copy}`,
  after: `after-merge:${copy}`,
  base: `merged-base:${copy}`,
})

const isMerged = (project: Project, copy: string): boolean =>
  project.volumeNames().includes(lastMergeOf(copy).after)

export function checkCopy(project: Project, copy: string): void {
  if (copy !== MAIN_COPY) checkBranch(project, copy)
}

function checkBranch(project: Project, copy: string): void {
  if (!branchNames(project).includes(copy)) throw new Error('That branch has been dropped.')
}

const branchNames = (project: Project): string[] =>
  project.volumeNames().filter((name) => name.startsWith(PREFIX))

export const compareCopies = (project: Project, from: string, to: string): Change[] =>
  project
    .tree(from)
    .diff(project.tree(to))
    .filter(({ path }) => !isInNodeModules(path))

export const listBranches = (project: Project): Branch[] =>
  branchNames(project).map((copy) => ({
    copy,
    changes: compareCopies(project, baseOf(copy), copy),
    isMerged: isMerged(project, copy),
  }))

export const createBranch = (project: Project): Promise<string> =>
  project.transact(async ({ copies }) => {
    const copy = `${PREFIX}${crypto.randomUUID()}`
    // The last of these is here so that a merge need store only what the main copy has changed since.
    for (const name of [copy, baseOf(copy), lastMergeOf(copy).before]) copies[name] = MAIN_COPY
    return copy
  })

export const mergeBranch = (
  project: Project,
  copy: string,
  resolutions: ReadonlyMap<string, Resolution>,
): Promise<ReplayResult> =>
  project.transact(async (transaction) => {
    checkBranch(project, copy)
    const changes = compareCopies(project, baseOf(copy), copy)
    const result = await replay(transaction.volume(MAIN_COPY), changes, (path) => resolutions.get(path))
    if ('conflicts' in result || changes.length === 0) return result
    const [{ copies }, last] = [transaction, lastMergeOf(copy)]
    transaction.volume(last.before).tree = project.tree(MAIN_COPY)
    copies[last.after] = MAIN_COPY
    copies[last.base] = baseOf(copy)
    copies[baseOf(copy)] = copy
    return result
  })

export const undoMerge = (
  project: Project,
  copy: string,
  { overwrite }: { overwrite: boolean },
): Promise<ReplayResult> =>
  project.transact(async (transaction) => {
    if (!isMerged(project, copy)) throw new Error('That branch has no merge to undo.')
    const [{ copies }, last] = [transaction, lastMergeOf(copy)]
    const back = compareCopies(project, last.after, last.before)
    const result = await replay(transaction.volume(MAIN_COPY), back, () =>
      overwrite ? 'replace' : undefined,
    )
    if ('conflicts' in result) return result
    copies[baseOf(copy)] = last.base
    copies[last.base] = copies[last.after] = null
    return result
  })

export const dropBranch = (project: Project, copy: string): Promise<void> =>
  project.transact(async ({ copies }) => {
    checkBranch(project, copy)
    for (const name of [copy, baseOf(copy), ...Object.values(lastMergeOf(copy))]) copies[name] = null
  })
