import * as z from 'zod'
import { normalizePath } from '../../fs/path'
import { plural } from '../../fs/text'
import { defineTool } from '../tool'
import { runGit } from './run-git'

export const gitDiff = defineTool({
  name: 'git_diff',
  description: 'Diff of all uncommitted work, new files included; or, given `commit`, of what it changed.',
  input: z.object({ path: z.string().optional(), commit: z.string().optional() }),
  needs: 'read',
  async run({ path, commit }, context) {
    const command = commit ? ['show', '--end-of-options', commit] : ['diff', '--include-untracked', 'HEAD']
    const text = await runGit(context, [...command, '--', normalizePath(path ?? '') || '.'])
    const files = text.match(/^diff --git /gm)?.length ?? 0
    return { text: text || 'No changes.', summary: plural(files, 'file') }
  },
})
