import * as z from 'zod'
import type { CodeService } from '../../protocol/code'
import { defineTool } from '../tool'

export const getActiveEditor = defineTool({
  name: 'get_active_editor',
  description: "The user's open file, cursor and selection.",
  input: z.object({}),
  needs: 'read',
  service: 'code',
  async run(_, context) {
    const focus = await context.service<CodeService>('code').activeEditor()
    if (!focus) return { text: 'No file that you can read is open in the editor.', summary: 'No file' }
    const { fromLine, toLine, text } = focus.selection
    const where = text ? `lines ${fromLine}-${toLine} selected:\n${text}` : `the cursor on line ${fromLine}.`
    return { text: `${focus.path} is open, with ${where}`, summary: focus.path }
  },
})
