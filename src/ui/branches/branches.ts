import { createEffect, createSignal, flush } from 'solid-js'
import type { ChatInfo } from '../../chat/entry'
import { messageToBuild, type PlanState } from '../../chat/plan'
import type { Change } from '../../fs/change'
import { sameEntry } from '../../fs/entry'
import type { Remote } from '../../protocol/rpc'
import { MAIN_COPY, type Branch, type Resolution, type WorkspaceApi } from '../../protocol/workspace'
import type { OpenProject } from '../project-context'
import type { ModeStore } from '../stores/mode'

export type Branches = ReturnType<typeof createBranches>

/** So that a diff which is being read stays unfolded while something else changes. */
export const sameChanges = (a: readonly Change[] | undefined, b: readonly Change[] | undefined): boolean =>
  a?.length === b?.length &&
  (a ?? []).every(
    ({ path, before, after }, at) =>
      path === b![at]!.path && sameEntry(before, b![at]!.before) && sameEntry(after, b![at]!.after),
  )

/** The plan branches of an open project. Every getter is reactive. */
export function createBranches(project: OpenProject, api: Remote<WorkspaceApi>['branches'], mode: ModeStore) {
  const { id, chats, desk } = project
  const [list, setList] = createSignal<readonly Branch[]>([])
  const [isStarting, setStarting] = createSignal(false)
  const [isShown, show] = createSignal(false)
  // A failure means that the project is closing, or that its worker restarts and counts a revision.
  createEffect(project.revision, () => void api.list(id).then(setList, () => {}))

  const chatOf = (copy: string): ChatInfo | undefined =>
    chats.list().find((chat) => chat.copy === copy && chat.thread === 'code')
  const turnOn = (copy: string) =>
    chats
      .running()
      .find((chat) => chat.info().copy === copy)
      ?.turn()

  /** The number goes first, where a narrow screen does not cut it off. */
  function freeTitle(title: string): string {
    let number = 1
    while (chats.list().some((chat) => chat.title.startsWith(`Branch ${number}:`))) number++
    return `Branch ${number}: ${title}`
  }

  function titleOf(copy: string): string {
    if (copy === MAIN_COPY) return 'Main copy'
    const shown = chats.current().info()
    return (
      (chatOf(copy) ?? (shown.copy === copy ? shown : undefined))?.title ?? 'A branch whose chat was deleted'
    )
  }

  /** Puts a working copy on screen, which is to show a chat that works on it. */
  async function open(copy: string): Promise<void> {
    if (project.shown().copy === copy) return
    await desk.flush()
    const latest = chatOf(copy)
    if (latest) await chats.select(latest.id)
    else chats.create(copy === MAIN_COPY ? {} : { copy, title: freeTitle('Untitled') })
  }

  async function settle(...copies: string[]): Promise<void> {
    if (copies.some(turnOn))
      throw new Error(
        'A turn is still changing this branch or the main copy. Let it finish, or stop it, first.',
      )
    await desk.flush()
  }

  async function start(state: PlanState): Promise<void> {
    const from = chats.current().info().id
    await desk.flush()
    const copy = await api.create(id)
    if (mode.choice() !== 'build') mode.choose('build')
    const chat = chats.create({ copy, title: freeTitle(state.plan.title) })
    setStarting(false)
    // Opens the new working copy, which the turn needs.
    flush()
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
    turnOn,
    titleOf,
    open,
    find: (copy: string) => list().find((branch) => branch.copy === copy),
    compare: (from: string, to: string) => api.compare(id, from, to),

    async build(state: PlanState): Promise<void> {
      if (isStarting()) return
      setStarting(true)
      await start(state).finally(() => setStarting(false))
    },

    async merge(copy: string, resolutions: ReadonlyMap<string, Resolution>) {
      await settle(copy, MAIN_COPY)
      return api.merge(id, copy, resolutions)
    },

    async undoMerge(copy: string, options: { overwrite: boolean }) {
      await settle(MAIN_COPY)
      return api.undoMerge(id, copy, options)
    },

    async drop(copy: string): Promise<void> {
      if (project.shown().copy === copy) await open(MAIN_COPY)
      for (const chat of chats.list().filter((it) => it.copy === copy)) await chats.remove(chat.id)
      await api.drop(id, copy)
    },
  }
}
