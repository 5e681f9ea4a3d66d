// Apart from git's own code, so that opening a project need not load that.
import type { GrantApi } from '../protocol/files'
import { untilAborted } from '../protocol/rpc'
import type { Grant } from './grant'
import type { Project } from './project'

type Lend = GrantApi['lendGitSettings']

const lent = new WeakMap<Project, { author: Parameters<Lend>[0]; accessTo: Parameters<Lend>[1] }>()

export const gitSettingsOf = (project: Project) => lent.get(project)

export function gitSettingsLender({ project, spec }: Grant): Lend {
  return async (author, accessTo, signal) => {
    if (spec.turn) throw new Error("Only the user's own grant can lend settings.")
    const settings = { author, accessTo }
    lent.set(project, settings)
    await untilAborted(signal)
    if (lent.get(project) === settings) lent.delete(project)
  }
}
