import * as z from 'zod'
import { PREVIEW_SERVICE, type PreviewService } from '../../protocol/preview'
import { defineTool } from '../tool'

export const previewConsole = defineTool({
  name: 'preview_console',
  description: "Read the running web preview's console and errors.",
  input: z.object({}),
  needs: 'observe',
  service: PREVIEW_SERVICE,
  effects: () => [{ kind: 'observe' }],
  run: async (_, context) => ({ text: await context.service<PreviewService>(PREVIEW_SERVICE).readConsole() }),
})
