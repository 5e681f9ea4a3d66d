import * as z from 'zod'
import { replaceText } from '../../fs/edit'
import { isBinary, messageOf, plural } from '../../fs/text'
import type { PreparedCall, ToolContext } from '../tool'
import { existingFile, followLinks } from './locate'
import { load, propose, type Loaded } from './proposal'

export const editSchema = z.object({
  path: z.string(),
  old_text: z.string(),
  new_text: z.string(),
  replace_all: z.boolean().optional(),
})

/** Each edit applies to the result of those before it. */
export async function prepareEdits(
  edits: z.infer<typeof editSchema>[],
  context: ToolContext,
): Promise<PreparedCall> {
  const tree = await context.tree()
  const files = new Map<string, { path: string; before: Loaded; after: Uint8Array }>()
  const reports: string[] = []

  for (const [index, edit] of edits.entries()) {
    try {
      const path = await followLinks(tree, edit.path, context)
      const before = files.get(path)?.before ?? (await load(existingFile(tree, path), context))
      if (isBinary(before.bytes)) throw new Error(`${path} is binary, or text that is not UTF-8.`)
      const replacement = { oldText: edit.old_text, newText: edit.new_text, replaceAll: edit.replace_all }
      const { bytes, lines } = replaceText(files.get(path)?.after ?? before.bytes, replacement)
      files.set(path, { path, before, after: bytes })
      reports.push(
        `Edited ${path} ${lines.length > 1 ? `in ${plural(lines.length, 'place')}` : `at line ${lines[0]}`}.`,
      )
    } catch (error) {
      if (edits.length === 1) throw error
      throw new Error(`Nothing was changed. Edit ${index + 1} (${edit.path}): ${messageOf(error)}`, {
        cause: error,
      })
    }
  }
  return propose([...files.values()], reports.join('\n'), context)
}
