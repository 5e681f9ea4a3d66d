import { messageOf } from '../../fs/text'
import type { GitCommand, GitOutput } from '../../protocol/git'
import {
  GIT_COMMANDS,
  irreversibleAction,
  onlyReads,
  parseGitCommand,
  type GitCommandName,
} from '../../protocol/git-command-line'
import type { Repository } from '../repository'
import { blame } from './blame'
import { branch, checkout, switchBranch, tag } from './branch'
import { commit } from './commit'
import { config, remote } from './config'
import { diff } from './diff'
import { add, clean, mv, reset, restore, rm } from './files'
import { Invocation, type LocalCommand, type Outcome, type Session } from './invocation'
import { log, reflog, revList, show } from './log'
import { merge, replay } from './merge'
import { catFile, checkIgnore, grep, lsFiles, lsTree, mergeBase, revParse } from './objects'
import { stash } from './stash'
import { status } from './status'
import { fetch, pull, push, type NetworkCommand } from './sync'

const local =
  (command: LocalCommand): NetworkCommand =>
  async (session, call) => {
    const author = (repo: Repository) => ({
      name: call.override('user.name') ?? repo.author?.name ?? '',
      email: call.override('user.email') ?? repo.author?.email ?? '',
    })
    const run = (repo: Repository) => command({ ...repo, author: author(repo) }, call)
    return onlyReads(call.line) ? run(await session.look()) : session.change(run)
  }

const COMMANDS: Record<GitCommandName, NetworkCommand> = {
  add: local(add),
  blame: local(blame),
  branch: local(branch),
  'cat-file': local(catFile),
  'check-ignore': local(checkIgnore),
  checkout: local(checkout),
  'cherry-pick': local(replay),
  clean: local(clean),
  commit: local(commit),
  config: local(config),
  diff: local(diff),
  fetch,
  grep: local(grep),
  help: async () => `usage: git <command> [<args>]\n\nCommands: ${GIT_COMMANDS.join(', ')}\n`,
  init: async () => 'This project is a git repository already.\n',
  log: local(log),
  'ls-files': local(lsFiles),
  'ls-tree': local(lsTree),
  merge: local(merge),
  'merge-base': local(mergeBase),
  mv: local(mv),
  pull,
  push,
  reflog: local(reflog),
  remote: local(remote),
  reset: local(reset),
  restore: local(restore),
  'rev-list': local(revList),
  'rev-parse': local(revParse),
  revert: local(replay),
  rm: local(rm),
  show: local(show),
  stash: local(stash),
  status: local(status),
  switch: local(switchBranch),
  tag: local(tag),
  version: async () => 'git version 2 (Latch, on isomorphic-git)\n',
}

/** `approved` is undefined for the user, who needs nobody's approval. */
export async function runCommand(
  session: Session,
  { args, cwd = '', stdin = '', approved }: GitCommand,
): Promise<GitOutput> {
  try {
    const line = parseGitCommand(args)
    const action = irreversibleAction(line)
    if (action && approved && !approved.includes(action)) {
      throw new Error(
        `This would ${action}, which the user must approve. Run it as a plain command of its own, not from a script or a variable.`,
      )
    }
    const call = new Invocation(line, cwd, stdin, session.signal)
    const output = complete(await COMMANDS[line.name](session, call))
    const isSilenced =
      call.has('quiet') && output.exitCode === 0 && (!onlyReads(line) || /grep|check-ignore/.test(line.name))
    return isSilenced ? { ...output, stdout: '', stderr: '' } : output
  } catch (error) {
    session.signal.throwIfAborted()
    return { stdout: '', stderr: `fatal: ${messageOf(error)}\n`, exitCode: 128 }
  }
}

const complete = (outcome: Outcome): GitOutput => ({
  stdout: '',
  stderr: '',
  exitCode: 0,
  ...(typeof outcome === 'string' ? { stdout: outcome } : outcome),
})
