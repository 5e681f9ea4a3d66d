import * as z from 'zod'
import { plural } from '../../fs/text'
import { describeMatch, type CodeService } from '../../protocol/code'
import { defineTool } from '../tool'

export const searchCode = defineTool({
  name: 'search_code',
  description:
    'Finds code by what it does, in plain words. Give names too: wrong guesses cost little. For exact text, or files over 1 MB, use grep.',
  input: z.object({
    query: z.string().trim().min(1),
    // A question often shares no word with its answer, and the model knows what such code tends to be called.
    names: z
      .string()
      .optional()
      .describe(
        'Your guesses at what the code, or its file, is called: up to eight identifiers or technical terms',
      ),
  }),
  needs: 'read',
  service: 'code',
  async run({ query, names }, context) {
    const { matches, caveat } = await context
      .service<CodeService>('code')
      .search(names ? `${query}\n${names}` : query)
    const found = matches.map(describeMatch).join('\n\n') || 'Nothing matches. Try other words, or grep.'
    return {
      text: caveat ? `${found}\n\nRanked by keywords only: ${caveat}` : found,
      summary: plural(matches.length, 'file') + (caveat ? ', by keywords only' : ''),
    }
  },
})
