import { defineCommand, type Command } from 'just-bash/browser'
import { projectPathOf } from '../../../protocol/engine'
import { hostsOfGit } from '../../../protocol/git-hosts'
import { failed, refuseUnasked, stdinOf, type ShellContext } from './context'

export const gitCommand = ({ access, project, script }: ShellContext): Command =>
  defineCommand('git', async (args, call) => {
    const cwd = projectPathOf(call.cwd)
    if (cwd === undefined) return failed('fatal: not a git repository', 128)
    const refusal = refuseUnasked(await hostsOfGit(args, access.git), script)
    if (refusal) return refusal
    await project.save()
    const request = { args, cwd, stdin: stdinOf(call), approved: script.approved }
    const result = await access.git.command(request, call.signal ?? new AbortController().signal)
    await project.save()
    return result
  })
