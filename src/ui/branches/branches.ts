import { createEffect, createSignal, on } from 'solid-js'
import type { ChatInfo } from '../../chat/entry'
import { messageToBuild, type PlanState } from '../../chat/plan'
import type { Remote } from '../../protocol/rpc'
import { MAIN_COPY, type Branch, type Resolution, type WorkspaceApi } from '../../protocol/workspace'
import type { OpenProject } from '../project-context'
import type { ModeStore } from '../stores/mode'

export type Branches = ReturnType<typeof createBranches>

/** The plan branches of an open project. Every getter is reactive. */
export function createBranches(project: OpenProject, api: Remote<WorkspaceApi>['branches'], mode: ModeStore) {
  const { id, chats, desk } = project
  const [list, setList] = createSignal<readonly Branch[]>([])
  const [isStarting, setStarting] = createSignal(false)
  const [isShown, show] = createSignal(false)
  // A failure means that the project is closing, or that its worker restarts and counts a revision.
  createEffect(on(project.revision, () => void api.list(id).then(setList, () => {})))

  const chatOf = (copy: string): ChatInfo | undefined =>
    chats.list().find((chat) => chat.copy === copy && chat.thread === 'code')
  const turnOn = (copy: string) =>
    chats
      .running()
      .find((chat) => chat.info().copy === copy)
      ?.turn()

  function freeTitle(title: string): string {
    const taken = new Set(chats.list().map((chat) => chat.title))
    let number = 1
    while (taken.has(`${title} (branch ${number})`)) number++
    return `${title} (branch ${number})`
  }

  async function start(state: PlanState): Promise<void> {
    const from = chats.current().info().id
    await desk.flush()
    const copy = await api.create(id)
    if (mode.choice() !== 'build') mode.choose('build')
    const chat = chats.create({ copy, title: freeTitle(state.plan.title) })
    setStarting(false)
    try {
      await chat.send(messageToBuild(state))
    } catch (error) {
      // Nothing was logged, so there is nothing on the branch.
      await Promise.all([chats.select(from), api.drop(id, copy)])
      throw error
    }
  }

  return {
    list,
    isStarting,
    isShown,
    show,
    chatOf,
    turnOn,
    titleOf: (copy: string) =>
      copy === MAIN_COPY ? 'Main copy' : (chatOf(copy)?.title ?? 'A branch whose chat was deleted'),
    compare: (from: string, to: string) => api.compare(id, from, to),

    async build(state: PlanState): Promise<void> {
      if (isStarting()) return
      setStarting(true)
      await start(state).finally(() => setStarting(false))
    },

    async merge(copy: string, resolutions: ReadonlyMap<string, Resolution>) {
      if (turnOn(copy) || turnOn(MAIN_COPY))
        throw new Error(
          'A turn is still changing this branch or the main copy. Let it finish, or stop it, then merge.',
        )
      await desk.flush()
      return api.merge(id, copy, resolutions)
    },

    async drop(copy: string): Promise<void> {
      for (const chat of chats.list().filter((it) => it.copy === copy)) await chats.remove(chat.id)
      await api.drop(id, copy)
    },
  }
}
