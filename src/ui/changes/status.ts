import { createEffect, createSignal, onCleanup } from 'solid-js'
import { messageOf } from '../../fs/text'
import type { GitStatus } from '../../protocol/git'
import type { OpenProject } from '../project-context'

export const CHANGES_TAB = { id: 'changes', title: 'Changes', order: 30, shortcut: 'Mod+Shift+G' }

/** While files keep changing, as they do during a turn, status is read at most this often. */
const INTERVAL_MS = 200

export interface LiveStatus {
  /** Undefined until it has first been read. */
  current(): GitStatus | undefined
  error(): string | undefined
  refresh(): Promise<void>
}

export function watchStatus(project: OpenProject): LiveStatus {
  const [current, setCurrent] = createSignal<GitStatus>()
  const [error, setError] = createSignal<string>()
  let timer: ReturnType<typeof setTimeout> | undefined
  let latest = 0

  async function refresh(): Promise<void> {
    clearTimeout(timer)
    timer = undefined
    const request = ++latest
    try {
      const status = await project.access.git.status()
      if (request === latest) setCurrent(status)
      setError()
    } catch (failure) {
      setError(messageOf(failure))
    }
  }

  createEffect(project.revision, () => {
    timer ??= setTimeout(() => void refresh(), INTERVAL_MS)
  })
  onCleanup(() => clearTimeout(timer))
  return { current, error, refresh }
}

export const changedFiles = ({ staged, unstaged, conflicted }: GitStatus): number =>
  new Set([...staged, ...unstaged].map(({ path }) => path)).size + conflicted.length

export const branchLabel = ({ branch, head }: GitStatus): string =>
  branch ?? `Detached at ${head?.slice(0, 7)}`
