import * as z from 'zod'
import { normalizePath } from '../../fs/path'
import { plural } from '../../fs/text'
import { defineTool } from '../tool'
import { runGit } from './run-git'

export const gitLog = defineTool({
  name: 'git_log',
  description: 'The latest commits (20 by default), optionally only those that changed `path`.',
  input: z.object({ path: z.string().optional(), limit: z.int().min(1).optional() }),
  needs: 'read',
  async run({ path, limit = 20 }, context) {
    const within = normalizePath(path ?? '')
    const format = '--format=%h %as %an: %s'
    const text = await runGit(context, [
      'log',
      `--max-count=${limit}`,
      format,
      ...(within ? ['--', within] : []),
    ])
    return { text: text || 'No commits.', summary: plural(text ? text.split('\n').length : 0, 'commit') }
  },
})
