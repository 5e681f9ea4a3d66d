// A plan's branch is two volumes: its working copy, and what that was copied from.
import type { Change } from '../fs/change'
import { isInNodeModules } from '../fs/path'
import { MAIN_COPY, type Branch, type ReplayResult, type Resolution } from '../protocol/workspace'
import type { Project } from './project'
import { replay } from './replay'

const PREFIX = 'branch:'

const baseOf = (copy: string): string => `base:${copy}`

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
  branchNames(project).map((copy) => ({ copy, changes: compareCopies(project, baseOf(copy), copy) }))

export const createBranch = (project: Project): Promise<string> =>
  project.transact(async ({ copies }) => {
    const copy = `${PREFIX}${crypto.randomUUID()}`
    copies[copy] = copies[baseOf(copy)] = MAIN_COPY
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
    if ('changes' in result) transaction.copies[baseOf(copy)] = copy
    return result
  })

export const dropBranch = (project: Project, copy: string): Promise<void> =>
  project.transact(async ({ copies }) => {
    checkBranch(project, copy)
    copies[copy] = copies[baseOf(copy)] = null
  })
