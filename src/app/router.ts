import { createSignal, flush } from 'solid-js'
import { messageOf } from '../fs/text'
import { createFact } from '../protocol/fact'
import type { OpenProject } from '../ui/project-context'
import type { ProjectHandle } from './open-project'

export interface Router {
  project(): OpenProject | undefined
  opening(): boolean
  error(): string | undefined
  navigate(project: string | undefined): void
  /** Goes to the start screen if this project is on screen, and resolves once it is closed. */
  leave(project: string): Promise<void>
}

const routed = (): string | undefined => /^#\/project\/([\w-]+)$/.exec(location.hash)?.[1]

/** The open project is in the URL's fragment, which needs nothing of the host and survives a reload. */
export function createRouter(
  onStart: () => Promise<void>,
  open: (id: string) => Promise<ProjectHandle>,
): Router {
  const [handle, setHandle] = createFact<ProjectHandle | undefined>(undefined)
  const [opening, setOpening] = createSignal(routed() !== undefined)
  const [error, setError] = createSignal<string>()
  let moves = Promise.resolve()

  async function move(): Promise<void> {
    const [id, leaving] = [routed(), handle()]
    if (id === leaving?.project.id && id) return
    await leaving?.project.desk.flush().catch(() => {})
    setHandle(undefined)
    setError(undefined)
    setOpening(id !== undefined)
    // The panels go before the project that they use.
    flush()
    await leaving?.close()
    try {
      if (id) setHandle(await open(id))
      else await onStart()
    } catch (failure) {
      setError(messageOf(failure))
    }
    setOpening(false)
  }

  const follow = () => (moves = moves.then(move))

  function navigate(id: string | undefined): Promise<void> {
    history.pushState(null, '', id ? `${location.pathname}#/project/${id}` : location.pathname)
    return follow()
  }

  addEventListener('popstate', () => void follow())
  void follow()
  return {
    project: () => handle()?.project,
    opening,
    error,
    navigate: (id) => void navigate(id),
    leave: async (id) => (routed() === id ? navigate(undefined) : undefined),
  }
}
