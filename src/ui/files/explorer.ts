import { batch, createComputed, createSignal, on } from 'solid-js'
import type { OpenFiles } from '../editor/open-files'
import type { OpenProject } from '../project-context'
import { fileOperations } from './operations'
import { ancestors } from './rows'

export type Explorer = ReturnType<typeof createExplorer>

/** Which folders of the file tree are open, and the path that its cursor is on. */
export function createExplorer(project: OpenProject, files: OpenFiles) {
  const [expanded, setExpanded] = createSignal<ReadonlySet<string>>(new Set())
  const [cursor, setCursor] = createSignal<string>()

  function reveal(path: string) {
    batch(() => {
      const closed = ancestors(path).filter((folder) => !expanded().has(folder))
      if (closed.length > 0) setExpanded(new Set([...expanded(), ...closed]))
      setCursor(path)
    })
  }
  createComputed(on(files.active, (path) => path && reveal(path)))

  return {
    expanded,
    cursor,
    setCursor,
    collapseAll: () => void setExpanded(new Set<string>()),
    toggle(folder: string) {
      const next = new Set(expanded())
      if (!next.delete(folder)) next.add(folder)
      setExpanded(next)
    },
    ...fileOperations(project, files, reveal),
  }
}
