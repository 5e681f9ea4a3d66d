import * as z from 'zod'
import { gitEffects } from '../../protocol/git-command-line'
import { defineTool } from '../tool'
import { runGit } from './run-git'

export const gitBranch = defineTool({
  name: 'git_branch',
  description:
    'Switch to branch `name`, keeping uncommitted work; `create` makes it first. Without `name`, list branches.',
  input: z.object({ name: z.string().optional(), create: z.boolean().optional() }),
  needs: 'git',
  async prepare({ name, create }, context) {
    const args = name ? ['switch', create ? '--create' : '--end-of-options', name] : ['branch', '--all']
    return {
      effects: gitEffects(args),
      run: async () => ({ text: await runGit(context, args), summary: name }),
    }
  },
})
