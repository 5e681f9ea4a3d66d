import * as z from 'zod'
import type { Effect } from '../../modes/effect'
import { gitEffects } from '../../protocol/git-command-line'
import { defineTool } from '../tool'
import { runGit } from './run-git'

export const gitPush = defineTool({
  name: 'git_push',
  description: 'Push the current branch, if the user asked you to. Never forces.',
  input: z.object({ remote: z.string().optional() }),
  needs: 'git',
  async prepare({ remote }, context) {
    const [{ branch, upstream }, { remotes }] = await Promise.all([
      context.access.git.status(),
      context.access.git.refs(),
    ])
    const name = remote ?? upstream?.name.split('/')[0] ?? 'origin'
    const target = remotes.find((each) => each.name === name) ?? (remote ? undefined : remotes[0])
    if (!target) throw new Error(`There is no remote named ${name}. Ask the user where to push.`)
    if (!branch) throw new Error('HEAD is detached. Make a branch with git_branch first.')

    // Named in full, so that what runs is what the user approved even if the branch is switched meanwhile.
    const args = ['push', '--end-of-options', target.name, branch]
    const effects: Effect[] = [
      { kind: 'git', command: `git push ${target.name} ${branch}` },
      { kind: 'irreversible', what: `push ${branch} to ${target.url}` },
    ]
    const run = async () => ({
      text: await runGit(context, args, gitEffects(args)),
      summary: `${branch} → ${target.name}`,
    })
    return { effects, run }
  },
})
