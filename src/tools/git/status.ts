import * as z from 'zod'
import { plural } from '../../fs/text'
import { defineTool } from '../tool'
import { runGit } from './run-git'

export const gitStatus = defineTool({
  name: 'git_status',
  description: 'The branch and uncommitted files, as `git status -sb`.',
  input: z.object({}),
  needs: 'read',
  async run(_, context) {
    const text = await runGit(context, ['status', '--short', '--branch', '--untracked-files=all'])
    const changed = text.split('\n').length - 1
    if (changed === 0) return { text: `${text}\nNothing to commit.`, summary: 'No changes' }
    return { text, summary: plural(changed, 'changed file') }
  },
})
