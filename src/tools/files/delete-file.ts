import * as z from 'zod'
import { defineTool } from '../tool'
import { existingFile, resolvePath } from './locate'
import { load, propose } from './proposal'

export const deleteFile = defineTool({
  name: 'delete_file',
  description: 'Delete one file.',
  input: z.object({ path: z.string() }),
  needs: 'write',
  async prepare({ path: written }, context) {
    const tree = await context.tree()
    const path = resolvePath(tree, written)
    const before = await load(existingFile(tree, path), context)
    return propose([{ path, before, after: undefined }], `Deleted ${path}.`, context)
  },
})
