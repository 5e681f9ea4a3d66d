import type { Attachment, LogEntry } from '../chat/entry'
import { givenRules } from '../chat/rules'
import { deleteMemory, isCore, saveMemory, type Memory, type MemoryService } from '../protocol/memory'
import type { Settings } from '../protocol/setting'
import type { TurnScope } from '../protocol/turn'

const LABEL = 'Memory'

/** The third wall, for memory: it checks the turn's rights itself, whatever the dispatcher let through. */
export function memoryService(settings: Settings, turn: Pick<TurnScope, 'rights' | 'signal'>): MemoryService {
  return {
    async remember(memory) {
      const mayWrite = !turn.signal.aborted && turn.rights().every(({ access }) => access === 'write')
      if (!mayWrite) throw new Error('This turn may not write, so memory is as it was.')
      await (memory.text.trim() ? saveMemory(settings, memory) : deleteMemory(settings, memory))
    },
  }
}

/** The core memories and the titles of the notes, unless the chat already has them as they now stand. */
export function newMemories(memories: readonly Memory[], entries: readonly LogEntry[]): Attachment[] {
  const given = givenRules(entries).get(LABEL)
  const lines = memories.map((memory) => {
    const body = isCore(memory) ? memory.text : '[a note: read it with recall]'
    return `- ${memory.title}${memory.shared ? ' (shared)' : ''}: ${body}`
  })
  const text = `What is remembered from earlier chats. This replaces any earlier list.\n${lines.join('\n') || 'Nothing.'}`
  const isKnown = given ? given.text === text : memories.length === 0
  return isKnown ? [] : [{ kind: 'rules', label: LABEL, text }]
}
