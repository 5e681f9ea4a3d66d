import { reconnecting, type Remote } from '../protocol/rpc'
import { connectThread, type Thread } from '../protocol/thread'
import type { WorkspaceApi } from '../protocol/workspace'

export interface WorkspaceThread {
  /** The worker starts on the first call, and again on the first after a crash. */
  api: Remote<WorkspaceApi>
  /** Starts the worker ahead of the first call. */
  warmUp(): void
  /** Everything that was acknowledged is stored, but every grant has gone. */
  onCrash(listener: () => void): () => void
}

const connect = (): Thread<WorkspaceApi> =>
  connectThread(new Worker(new URL('../../workers/workspace.ts', import.meta.url), { type: 'module' }))

/** An import or a clone grows a heap far past what the project needs, and only ending the thread gives that back. */
export const createInOwnThread: Remote<WorkspaceApi>['create'] = async (...args) => {
  const thread = connect()
  try {
    return await thread.api.create(...args)
  } finally {
    thread.terminate()
  }
}

export function workspaceThread(): WorkspaceThread {
  const listeners = new Set<() => void>()
  let thread: Thread<WorkspaceApi> | undefined

  function start(): Thread<WorkspaceApi> {
    const started = connect()
    void started.ended.then(() => {
      thread = undefined
      for (const listener of listeners) listener()
    })
    return started
  }

  const running = () => (thread ??= start())
  return {
    api: reconnecting(() => running().api),
    warmUp: running,
    onCrash(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
}
