import * as z from 'zod'
import { plural } from '../../fs/text'
import { describeMatch, type CodeService } from '../../protocol/code'
import { defineTool } from '../tool'

export const searchCode = defineTool({
  name: 'search_code',
  description: 'Finds code by what it does, in plain words or names. For exact text, use grep.',
  input: z.object({ query: z.string().trim().min(1) }),
  needs: 'read',
  service: 'code',
  async run({ query }, context) {
    const { matches, caveat } = await context.service<CodeService>('code').search(query)
    const found = matches.map(describeMatch).join('\n\n') || 'Nothing matches. Try other words, or grep.'
    return {
      text: caveat ? `${found}\n\nRanked by keywords only: ${caveat}` : found,
      summary: plural(matches.length, 'file') + (caveat ? ', by keywords only' : ''),
    }
  },
})
