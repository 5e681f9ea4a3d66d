import * as z from 'zod'
import { plural } from '../../fs/text'
import { defineTool } from '../tool'
import { existing, followLinks } from './locate'

const LIMIT = 100

export const grep = defineTool({
  name: 'grep',
  description:
    'Search file contents, line by line, with a JavaScript regular expression; start it with (?i) to ignore case. Skips ignored files unless path names them.',
  input: z.object({
    pattern: z.string().min(1),
    path: z.string().optional(),
    glob: z.string().optional(),
    context: z.int().min(0).max(20).optional().describe('Lines around each match'),
  }),
  needs: 'read',
  async run({ path: written, ...query }, context) {
    let path = ''
    if (written) {
      const tree = await context.tree()
      path = await followLinks(tree, written, context)
      existing(tree, path)
    }
    const { lines, more } = await context.search.grep({ ...query, path, limit: LIMIT }, context.signal)
    const shown = lines.map(({ path: file, line, text, match }) => [file, line, text].join(match ? ':' : '-'))
    if (more) shown.push(`[Only the first ${LIMIT} matches. Narrow the pattern, path or glob.]`)
    const count = plural(lines.filter(({ match }) => match).length, 'match', 'matches')
    return { text: shown.join('\n') || 'No matches.', summary: more ? `over ${count}` : count }
  },
})
