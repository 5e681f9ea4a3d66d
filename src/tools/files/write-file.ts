import * as z from 'zod'
import { rewriteText } from '../../fs/edit'
import { encodeText, isBinary } from '../../fs/text'
import { defineTool } from '../tool'
import { checkCase, existingFile, followLinks } from './locate'
import { load, propose, SEEN_IN_PART } from './proposal'

export const writeFile = defineTool({
  name: 'write_file',
  description:
    'Create a file, with its folders, or replace all of one that you have read. To change part of a file, use edit_file.',
  input: z.object({ path: z.string(), content: z.string() }),
  needs: 'write',
  async prepare({ path: written, content }, context) {
    const tree = await context.tree()
    const path = await followLinks(tree, written, context)
    if (!tree.stat(path)) {
      checkCase(tree, path)
      return propose([{ path, before: undefined, after: encodeText(content) }], `Created ${path}.`, context)
    }

    const entry = existingFile(tree, path)
    const seen = context.seen(path)
    if (seen === SEEN_IN_PART) {
      throw new Error(`You have read only part of ${path}, so it was not overwritten. Use edit_file.`)
    }
    if (seen !== entry.hash && entry.size > 0) {
      const why = seen ? 'has changed since you last read it' : 'exists, and you have not read it'
      throw new Error(
        `${path} ${why}, so it was not overwritten. Read it, then use edit_file or write it again.`,
      )
    }
    const before = await load(entry, context)
    const after = isBinary(before.bytes) ? encodeText(content) : rewriteText(before.bytes, content)
    return propose([{ path, before, after }], `Replaced ${path}.`, context)
  },
})
