import * as z from 'zod'
import { defineTool } from '../tool'
import { editSchema, prepareEdits } from './edits'

export const applyEdits = defineTool({
  name: 'apply_edits',
  description: 'Make several edit_file edits, in order and across files. If one fails, none is made.',
  input: z.object({ edits: z.array(editSchema).min(1).max(1000) }),
  needs: 'write',
  prepare: ({ edits }, context) => prepareEdits(edits, context),
})
