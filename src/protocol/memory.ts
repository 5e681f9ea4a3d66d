import * as z from 'zod/mini'
import { defineSetting, type Settings } from './setting'

export const MEMORY_LIMITS = { title: 80, core: 300, note: 20_000, count: 50 }

export interface Memory {
  title: string
  text: string
  /** For all of the user's projects, and not just this one. */
  shared: boolean
}

/** The `memory` service. */
export interface MemoryService {
  /** Replaces the memory of the same title and scope. Without text, deletes it. */
  remember(memory: Memory): Promise<void>
}

/** The `notes` service. */
export interface NotesService {
  all(): Memory[]
}

const schema = z.prefault(z.array(z.object({ title: z.string(), text: z.string() })), [])
const projectMemories = defineSetting({ name: 'memories', scope: 'project', schema })
const sharedMemories = defineSetting({ name: 'shared-memories', scope: 'device', schema })

const settingFor = (shared: boolean) => (shared ? sharedMemories : projectMemories)

/** A core memory goes to the model whole. Of a note, only the title does. */
export const isCore = ({ text }: Pick<Memory, 'text'>): boolean => text.length <= MEMORY_LIMITS.core

export const titleKey = (title: string): string => title.normalize().trim().replace(/\s+/g, ' ').toLowerCase()

const titled = (title: string) => (memory: { title: string }) => titleKey(memory.title) === titleKey(title)

export const memoriesIn = (settings: Settings): Memory[] =>
  [false, true].flatMap((shared) => settings.get(settingFor(shared)).map((it) => ({ ...it, shared })))

export const twinOf = (settings: Settings, { title, shared }: Memory): Memory | undefined =>
  memoriesIn(settings)
    .filter(titled(title))
    .find((it) => it.shared === shared)

export async function saveMemory(settings: Settings, memory: Memory): Promise<void> {
  const saved = { title: memory.title.trim().replace(/\s+/g, ' '), text: memory.text.trim() }
  const all = settings.get(settingFor(memory.shared))
  const position = all.findIndex(titled(saved.title))
  if (!saved.title || !saved.text) throw new Error('A memory needs a title and some text.')
  if (saved.title.length > MEMORY_LIMITS.title)
    throw new Error(`A title may have at most ${MEMORY_LIMITS.title} characters.`)
  if (saved.text.length > MEMORY_LIMITS.note) {
    throw new Error(
      `A note may have at most ${MEMORY_LIMITS.note.toLocaleString('en')} characters. Split it.`,
    )
  }
  if (position === -1 && all.length >= MEMORY_LIMITS.count) {
    throw new Error(
      `There are already ${MEMORY_LIMITS.count} memories here, which is the limit. Merge or delete some.`,
    )
  }
  await settings.set(settingFor(memory.shared), position === -1 ? [...all, saved] : all.with(position, saved))
}

export async function deleteMemory(settings: Settings, { title, shared }: Memory): Promise<void> {
  const all = settings.get(settingFor(shared))
  const position = all.findIndex(titled(title))
  if (position === -1)
    throw new Error(`No ${shared ? 'shared' : 'project'} memory is titled ${JSON.stringify(title)}.`)
  await settings.set(settingFor(shared), all.toSpliced(position, 1))
}
