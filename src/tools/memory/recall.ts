import * as z from 'zod'
import { titleKey, type NotesService } from '../../protocol/memory'
import { defineTool } from '../tool'

export const recall = defineTool({
  name: 'recall',
  description: 'Read a note from memory.',
  input: z.object({ title: z.string() }),
  needs: 'read',
  service: 'notes',
  async run({ title }, context) {
    const all = await context.service<NotesService>('notes').all()
    const wanted = titleKey(title)
    const found = all.filter((it) =>
      [wanted, wanted.replace(/ \(shared\)$/, '')].includes(titleKey(it.title)),
    )
    if (found.length === 0) {
      throw new Error(
        `No note has that title. There are: ${all.map((it) => JSON.stringify(it.title)).join(', ')}.`,
      )
    }
    return {
      text: found.map((it) => `# ${it.title}${it.shared ? ' (shared)' : ''}\n${it.text}`).join('\n\n'),
    }
  },
})
