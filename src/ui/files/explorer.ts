import { createSignal } from 'solid-js'
import type { OpenFiles } from '../editor/open-files'
import type { OpenProject } from '../project-context'
import { fileOperations } from './operations'
import { ancestors } from './rows'

export type Explorer = ReturnType<typeof createExplorer>

function openedTo(path: string | undefined, expanded: ReadonlySet<string>): ReadonlySet<string> {
  const above = new Set(ancestors(path ?? ''))
  return above.isSubsetOf(expanded) ? expanded : above.union(expanded)
}

/** Which folders of the file tree are open, and the path that its cursor is on. */
export function createExplorer(project: OpenProject, files: OpenFiles) {
  const [expanded, setExpanded] = createSignal<ReadonlySet<string>>((now = new Set()) =>
    openedTo(files.active(), now),
  )
  const [cursor, setCursor] = createSignal<string | undefined>((now) => files.active() ?? now)

  function reveal(path: string) {
    setExpanded((now) => openedTo(path, now))
    setCursor(path)
  }

  return {
    expanded,
    cursor,
    setCursor,
    collapseAll: () => void setExpanded(new Set<string>()),
    toggle: (folder: string) => void setExpanded((now) => new Set([folder]).symmetricDifference(now)),
    ...fileOperations(project, files, reveal),
  }
}
