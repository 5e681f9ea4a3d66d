import * as z from 'zod'
import { PROJECT_ROOT } from '../../protocol/engine'
import { defineTool } from '../tool'
import { OUTPUT_KEPT, prepareCommand, report } from './command'

export const shell = defineTool({
  name: 'shell',
  description:
    'Run bash in /project: coreutils, rg, jq, git, node, npm, npx; no curl or python. cwd and env last for the turn. End a server with & to keep it as a job until the turn ends; kill %1 stops it.',
  input: z.object({
    command: z.string().trim().min(1),
    timeout: z.number().positive().optional().describe('Seconds, default 120'),
  }),
  needs: 'inspect',
  service: 'shell',
  async prepare({ command, timeout = 120 }, context) {
    const { effects, run } = await prepareCommand(command, context)
    return {
      effects,
      async run() {
        const outcome = await run({ timeoutSeconds: Math.min(timeout, 1800), keep: OUTPUT_KEPT })
        return report(
          outcome,
          outcome.ended === 'timeout' &&
            'Pass a longer timeout, or end the command with & and use read_output',
          outcome.cwd !== PROJECT_ROOT && `The shell is now in ${outcome.cwd}`,
        )
      },
    }
  },
})
