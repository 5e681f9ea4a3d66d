import * as z from 'zod'
import type { ScriptService } from '../../protocol/node'
import { defineTool } from '../tool'

const TIMEOUT_SECONDS = 30

export const runJs = defineTool({
  name: 'run_js',
  description:
    'Run scratch JavaScript or TypeScript in Node and return what it prints (use console.log). It can import and read project files, but not change them.',
  input: z.object({ code: z.string() }),
  needs: 'run',
  service: 'script',
  effects: ({ code }) => [{ kind: 'run', command: code }],
  async run({ code }, context) {
    const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000)
    let printed = ''
    const onOutput = (_: string, text: string) => {
      printed += text
      context.output(text)
    }
    const exitCode = await context
      .service<ScriptService>('script')
      .run(code, onOutput, AbortSignal.any([context.signal, timeout]))
    if (exitCode === 0) return { text: printed || 'It printed nothing. Use console.log to see a value.' }
    const ending = timeout.aborted ? `Stopped after ${TIMEOUT_SECONDS} seconds.` : `Exit code ${exitCode}.`
    return { text: `${printed}\n${ending}`.trimStart(), failed: true }
  },
})
