import * as z from 'zod'
import { formatBytes } from '../../fs/limits'
import { plural } from '../../fs/text'
import { defineTool } from '../tool'
import { existing, followLinks } from './locate'

const LIMIT = 500

export const listDir = defineTool({
  name: 'list_dir',
  description: 'List a folder, by default the project root.',
  input: z.object({ path: z.string().optional() }),
  needs: 'read',
  async run({ path: written = '' }, context) {
    const tree = await context.tree()
    const path = await followLinks(tree, written, context)
    if (existing(tree, path).mode !== 'folder') throw new Error(`${path} is a file. Use read_file.`)

    const children = tree.children(path).sort(([a], [b]) => a.localeCompare(b, 'en'))
    const lines = [
      ...children.flatMap(([name, { mode }]) => (mode === 'folder' ? [`${name}/`] : [])),
      ...children.flatMap(([name, { mode, size }]) =>
        mode === 'folder' ? [] : [`${name} (${mode === 'symlink' ? 'symlink' : formatBytes(size)})`],
      ),
    ]
    const more = lines.length > LIMIT ? [`[${lines.length - LIMIT} more. Use glob to narrow the list.]`] : []
    return {
      text: [...lines.slice(0, LIMIT), ...more].join('\n') || 'The folder is empty.',
      summary: plural(lines.length, 'entry', 'entries'),
    }
  },
})
