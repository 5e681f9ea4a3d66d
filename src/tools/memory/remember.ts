import * as z from 'zod'
import { isCore, MEMORY_LIMITS, type MemoryService } from '../../protocol/memory'
import { defineTool } from '../tool'

export const remember = defineTool({
  name: 'remember',
  description: `Save a lasting fact for later chats. Up to ${MEMORY_LIMITS.core} characters is always shown; longer is a note. Empty text deletes. shared: for all projects.`,
  input: z.object({ title: z.string(), text: z.string().trim(), shared: z.boolean().optional() }),
  needs: 'remember',
  service: 'memory',
  effects: ({ shared }) => [
    { kind: 'remember' },
    ...(shared
      ? [{ kind: 'irreversible', what: 'change the memory that all your projects share' } as const]
      : []),
  ],
  async run({ title, text, shared = false }, context) {
    const remembered = { title, text, shared }
    await context.service<MemoryService>('memory').remember(remembered)
    if (!text) return { text: 'Deleted.', summary: 'deleted', remembered }
    const kind = isCore({ text }) ? 'core memory' : 'note'
    return { text: `Saved as a ${kind}.`, summary: kind, remembered }
  },
})
