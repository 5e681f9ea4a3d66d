import { defineTool } from '../tool'
import { editSchema, prepareEdits } from './edits'

export const editFile = defineTool({
  name: 'edit_file',
  description:
    'Replace old_text with new_text. Copy old_text exactly, indentation included and line numbers left out, with just enough lines to be unique; or set replace_all.',
  input: editSchema,
  needs: 'write',
  prepare: (edit, context) => prepareEdits([edit], context),
})
