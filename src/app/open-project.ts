import { createRoot, createSignal, getOwner, onCleanup, runWithOwner } from 'solid-js'
import type { AgentApi } from '../protocol/agent'
import { SearchThread } from '../protocol/search'
import { connectThread } from '../protocol/thread'
import type { ProjectInfo } from '../protocol/workspace'
import { AgentPool } from '../turns/agent-pool'
import { createChats } from '../turns/chats'
import type { OpenProject } from '../ui/project-context'
import { createDesk } from '../ui/stores/desk'
import type { Feature, Platform } from './feature'
import type { SettingsStore } from './settings-store'
import { holdProject } from './user-grant'
import type { WorkspaceThread } from './workspace-thread'

const FEATURES = Object.values(
  import.meta.glob<Feature>('./features/*.{ts,tsx}', { eager: true, import: 'default' }),
)

export interface ProjectHandle {
  project: OpenProject
  /** Saves what has been typed, ends its turns, and lets go of it. */
  close(): Promise<void>
}

export async function openProject(
  first: ProjectInfo,
  base: Platform,
  store: SettingsStore,
  thread: WorkspaceThread,
): Promise<ProjectHandle> {
  const { id } = first
  const { app, db, workspace, contacted } = base
  const settings = await store.withProject(id)

  return createRoot(async (dispose) => {
    const owner = getOwner()
    const { ready, ...held } = holdProject(id, thread)
    const desk = createDesk()
    const [features, setFeatures] = createSignal<ReturnType<Feature>[]>([])
    const search = new SearchThread(
      () => new Worker(new URL('../../workers/search.ts', import.meta.url), { type: 'module' }),
    )
    const agents = new AgentPool(() =>
      connectThread<AgentApi>(
        new Worker(new URL('../../workers/agent.ts', import.meta.url), { type: 'module' }),
      ),
    )
    const { writable } = held
    const chats = createChats({
      project: id,
      db,
      workspace,
      agents,
      settings,
      mode: app.mode,
      writable,
      features,
      flush: desk.flush,
      contacted,
    })
    const stopThreads = () => [search, agents].forEach((threads) => threads.dispose())
    onCleanup(stopThreads)
    onCleanup(thread.onCrash(() => void chats.interrupt().finally(stopThreads)))

    const project: OpenProject = {
      ...held,
      id,
      info: () => app.projects.list().find((info) => info.id === id) ?? first,
      search: search.over(held.access),
      settings,
      chats,
      desk,
      contributions: features,
    }
    try {
      await Promise.all([ready, chats.ready])
      const platform = { ...base, shared: new Map<string, unknown>() }
      runWithOwner(owner, () => setFeatures(FEATURES.map((feature) => feature(project, platform))))
    } catch (error) {
      dispose()
      throw error
    }
    const close = () => Promise.allSettled([desk.flush(), chats.interrupt()]).then(dispose)
    return { project, close }
  }, null)
}
