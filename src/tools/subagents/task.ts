import * as z from 'zod'
import { plural } from '../../fs/text'
import { SPECIALISTS } from '../../modes/specialists'
import { defineTool } from '../tool'

type Name = keyof typeof SPECIALISTS

/** Models and people spell these with spaces, underscores and a z. */
const respell = (name: unknown): unknown =>
  typeof name === 'string' ? name.toLowerCase().replace(/[ _]/g, '-').replace(/zer$/, 'ser') : name

export const task = defineTool({
  name: 'task',
  description:
    'Give a large, separate job to a subagent, and get its report. It sees only the prompt, so include all it needs. The analyser, architect, reviewer and auditor only read, and run in parallel.',
  input: z.object({
    agent: z.preprocess(respell, z.enum(Object.keys(SPECIALISTS) as Name[])),
    prompt: z.string().min(1),
  }),
  needs: 'delegate',
  parallel: ({ agent }) => SPECIALISTS[agent].readsOnly,
  async run({ agent, prompt }, { delegate }) {
    const { entries, outcome } = await delegate(SPECIALISTS[agent], prompt)
    const results = entries.filter((entry) => entry.type === 'result')
    const report =
      entries.findLast((entry) => entry.type === 'assistant')?.text || 'The subagent gave no report.'
    return {
      text: 'message' in outcome ? `The subagent did not finish: ${outcome.message}\n${report}` : report,
      failed: outcome.kind !== 'done',
      summary: plural(results.length, 'call'),
      changes: results.flatMap(({ changes = [] }) => changes),
      card: { kind: 'subagent', agent, entries },
    }
  },
})
