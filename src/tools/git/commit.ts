import * as z from 'zod'
import { decodeText } from '../../fs/text'
import { defineTool } from '../tool'
import { runGit } from './run-git'

export const gitCommit = defineTool({
  name: 'git_commit',
  description: 'Commit, if the user asked you to: all uncommitted work, or only `paths`.',
  input: z.object({ message: z.string().trim().min(1), paths: z.array(z.string()).optional() }),
  needs: 'git',
  effects: ({ message, paths = [] }) => [
    {
      kind: 'git',
      command: `git commit -m ${JSON.stringify(message)} ${paths.join(' ') || '(all changes)'}`,
    },
  ],
  async run({ message, paths = [] }, context) {
    // Staging marks a conflict as resolved, whatever is in the file.
    for (const { path } of (await context.access.git.status()).conflicted) {
      const file = await context.access.files.read(path)
      if (file && /^<{7} /m.test(decodeText(file.bytes)))
        throw new Error(`${path} still has conflict markers. Resolve them first.`)
    }
    await runGit(context, ['--literal-pathspecs', 'add', '--all', '--', ...paths])
    const text = await runGit(context, [
      '--literal-pathspecs',
      'commit',
      '--message',
      message,
      '--',
      ...paths,
    ])
    return { text, summary: text.split('\n')[0] }
  },
})
