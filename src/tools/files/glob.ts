import * as z from 'zod'
import { plural } from '../../fs/text'
import { defineTool } from '../tool'

const LIMIT = 200

export const glob = defineTool({
  name: 'glob',
  description: 'Find files by name, such as src/**/*.test.ts. A pattern without / matches at any depth.',
  input: z.object({ pattern: z.string().min(1) }),
  needs: 'read',
  async run({ pattern }, { search, signal }) {
    const paths = await search.glob(pattern, signal)
    const more = paths.length > LIMIT ? [`[${paths.length - LIMIT} more. Narrow the pattern.]`] : []
    return {
      text:
        [...paths.slice(0, LIMIT), ...more].join('\n') || 'No file matches. Ignored files are not listed.',
      summary: plural(paths.length, 'file'),
    }
  },
})
