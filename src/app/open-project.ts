import { createMemo, createRoot, getOwner, mapArray, onCleanup, runWithOwner } from 'solid-js'
import type { AgentApi } from '../protocol/agent'
import type { Chats } from '../protocol/conversation'
import { createFact } from '../protocol/fact'
import { SearchThread } from '../protocol/search'
import { connectThread } from '../protocol/thread'
import { MAIN_COPY, type ProjectInfo } from '../protocol/workspace'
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
    const { writable, takeOver, grantOn } = holdProject(id, thread)
    const { ready, ...main } = grantOn(MAIN_COPY)
    const desk = createDesk()
    const [features, setFeatures] = createFact<ReturnType<Feature>[]>([])
    const search = new SearchThread(
      () => new Worker(new URL('../../workers/search.ts', import.meta.url), { type: 'module' }),
    )
    const agents = new AgentPool(() =>
      connectThread<AgentApi>(
        new Worker(new URL('../../workers/agent.ts', import.meta.url), { type: 'module' }),
      ),
    )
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
      ...main,
      id,
      copy: MAIN_COPY,
      copies: () => copies(),
      shown: () => shown(),
      writable,
      takeOver,
      info: () => app.projects.list().find((info) => info.id === id) ?? first,
      search: search.over(main.access),
      settings,
      chats,
      desk,
      contributions: features,
    }
    function onBranch(copy: string): OpenProject {
      const { ready: connected, ...grant } = grantOn(copy)
      // Each use of the grant reports the failure.
      connected.catch(() => {})
      return { ...project, ...grant, copy, search: search.over(grant.access) }
    }
    let copies = () => [project]
    let shown = () => project

    try {
      await Promise.all([ready, chats.ready])
      const platform = { ...base, shared: new Map<string, unknown>() }
      const started = runWithOwner(owner, () => {
        copies = mapArray(copiesInUse(chats), (copy) => (copy === MAIN_COPY ? project : onBranch(copy)))
        shown = createMemo(() => copies().find(({ copy }) => copy === chats.current().info().copy)!)
        return FEATURES.map((feature) => feature(project, platform))
      })
      setFeatures(started)
    } catch (error) {
      dispose()
      throw error
    }
    const close = () => Promise.allSettled([desk.flush(), chats.interrupt()]).then(dispose)
    return { project, close }
  })
}

/** A branch is in use from when one of its chats is first shown, until the last of them has gone. */
function copiesInUse(chats: Chats): () => string[] {
  const hasChat = (copy: string) =>
    [...chats.list(), ...chats.running().map((chat) => chat.info())].some((chat) => chat.copy === copy)
  return createMemo<string[]>((before = []) => {
    const shown = chats.current().info().copy
    return [...new Set([MAIN_COPY, ...before.filter((copy) => copy === shown || hasChat(copy)), shown])]
  })
}
