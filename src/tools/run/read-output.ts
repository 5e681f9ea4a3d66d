import * as z from 'zod'
import { defineTool } from '../tool'
import { shellOf } from './command'

export const readOutput = defineTool({
  name: 'read_output',
  description: "Read a shell job's new output or, with no job, the end of the user's terminal.",
  input: z.object({ job: z.coerce.number().optional() }),
  needs: 'observe',
  service: 'shell',
  async run({ job }, context) {
    const shell = shellOf(context)
    if (!job) return { text: (await shell.readTerminals()) || 'The user has run nothing in the terminal.' }
    const { output, exitCode } = await shell.readJob(job)
    const state = exitCode === undefined ? 'Still running' : `Ended with exit code ${exitCode}`
    return { text: `${output.trimEnd() || '[No new output]'}\n[${state}]`, summary: state }
  },
})
