import { lazy } from 'solid-js'
import { liveEntries } from '../../chat/log'
import { isCore, memoriesIn, type NotesService } from '../../protocol/memory'
import { memoryService, newMemories } from '../../turns/memory'
import type { Feature } from '../feature'

const MemorySettings = lazy(() => import('../../ui/memory/MemorySettings'))

const memory: Feature = ({ settings, chats }, { app }) => {
  const all = () => memoriesIn(settings)
  return {
    services: {
      memory: { open: async (turn) => memoryService(settings, turn) },
      notes: { isOffered: () => !all().every(isCore), open: async (): Promise<NotesService> => ({ all }) },
    },
    attach: async (_, { chat }) => newMemories(all(), liveEntries((await chats.open(chat.id)).log())),
    settings: [{ id: 'memory', title: 'Memory', order: 12, component: MemorySettings }],
    commands: [{ title: 'Show memory', slash: 'memory', run: () => app.showSettings('memory') }],
  }
}

export default memory
