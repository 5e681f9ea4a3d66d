import * as z from 'zod'
import { PREVIEW_SERVICE, type PageAction, type PreviewService } from '../../protocol/preview'
import { defineTool } from '../tool'

const input = z.object({
  action: z.enum(['snapshot', 'click', 'type']),
  target: z.string().optional().describe('A ref like e3, or a name'),
  text: z.string().optional().describe('Replaces the value; end with \\n for Enter'),
  url: z.string().optional().describe('Load this first, e.g. /about.html'),
})

export const usePreview = defineTool({
  name: 'preview',
  description:
    "Run the project's web page from the current files (no server needed) and act on it. Returns its accessibility snapshot and new console output.",
  input,
  needs: 'run',
  service: PREVIEW_SERVICE,
  async prepare(args, context) {
    const step = actionIn(args)
    const command = ['preview', step.action, args.url, 'target' in step && step.target]
      .filter(Boolean)
      .join(' ')
    const service = context.service<PreviewService>(PREVIEW_SERVICE)
    return {
      effects: [{ kind: 'run', command }],
      run: async () => ({ text: await service.drive(step, args.url || undefined, context.signal) }),
    }
  },
})

function actionIn({ action, target, text }: z.infer<typeof input>): PageAction {
  if (action === 'snapshot') return { action }
  if (!target?.trim())
    throw new Error(`${action} needs a target: a ref from a snapshot, or a control's name.`)
  if (action === 'click') return { action, target }
  if (text === undefined) throw new Error('type needs the text to put in the field.')
  return { action, target, text }
}
