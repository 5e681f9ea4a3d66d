import * as z from 'zod'
import { plural } from '../../fs/text'
import type { CodeService } from '../../protocol/code'
import { existing, resolvePath } from '../files/locate'
import { defineTool } from '../tool'
import { listing } from './listing'

export const queryGraph = defineTool({
  name: 'query_graph',
  description: 'What a file or folder imports, or who imports it (or a package).',
  input: z.object({
    path: z.string(),
    direction: z.enum(['imports', 'importers']),
    depth: z.number().min(1).optional(),
  }),
  needs: 'read',
  service: 'code',
  async run({ direction, depth = 1, ...args }, context) {
    const tree = await context.tree()
    const path = resolvePath(tree, args.path)
    const edges = await context.service<CodeService>('code').graph({ path, direction, depth }, context.signal)
    if (edges.length === 0) existing(tree, path)
    const lines = edges.map(
      ({ from, to, external }) => `${from} → ${to}${external ? ' (not in the project)' : ''}`,
    )
    return {
      text: listing(lines, `${path || 'The project'} has no ${direction}.`),
      summary: plural(edges.length, 'import'),
    }
  },
})
