import * as z from 'zod'
import { defineTool } from '../tool'

export const askUser = defineTool({
  name: 'ask_user',
  description:
    'Ask the user one question and wait for the answer. Only for what the project cannot tell you.',
  input: z.object({ question: z.string().min(1), options: z.array(z.string()).max(12).optional() }),
  needs: 'read',
  parallel: false,
  async run({ question, options = [] }, { host, callId, signal }) {
    const answer = await host.ask({ callId, question, options }, signal)
    return { text: `The user answered: ${answer}`, summary: answer }
  },
})
