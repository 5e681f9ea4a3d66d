import { createContext, useContext, type Component } from 'solid-js'
import type { Settings } from '../protocol/setting'
import type { ImportReport, Progress, ProjectInfo, ProjectSource, Template } from '../protocol/workspace'
import type { ModeStore } from './stores/mode'

/** What lasts for the page load. Every getter is reactive. */
export interface App {
  projects: Projects
  /** Device settings only. An open project's `settings` has both kinds. */
  settings: Settings
  mode: ModeStore
  /** True under a sub-path, where sibling sites can read our storage. */
  sharesOrigin: boolean
  templates: readonly Template[]
  /** What features add to the start screen, such as Clone repository. */
  startActions: readonly Component[]
  /** Sections of Settings that need no project. */
  settingsSections: readonly View[]
  /** Opens a project, or with `undefined` the start screen. */
  navigate(project: string | undefined): void
  /** Opens Settings at a section, or with `undefined` closes it. */
  showSettings(section: string | undefined): void
  shownSettings(): string | undefined
  /** Set while a new version waits. `apply` reloads into it, and is undefined during a turn. */
  update(): { apply: (() => void) | undefined } | undefined
}

export interface Projects {
  list(): readonly ProjectInfo[]
  create(
    name: string,
    source: ProjectSource,
    onProgress: (progress: Progress) => void,
    signal: AbortSignal,
  ): Promise<ImportReport>
  rename(id: string, name: string): Promise<void>
  remove(id: string): Promise<void>
  exportZip(id: string, options: { withGit: boolean }): Promise<Blob>
}

/** A tab, a side panel or a section of Settings. Wrap `component` in `lazy`, so that it loads on need. */
export interface View {
  id: string
  title: string
  component: Component
  /** Lower comes first. In Settings each ten is a group: models, agent, its sources, project, this device. */
  order: number
  /** Shows a tab of the dock. */
  shortcut?: string
}

export const AppContext = createContext<App>()

export const useApp = (): App => useContext(AppContext)
