import { MODE_NAMES, MODES } from '../../modes/table'
import { MAIN_COPY } from '../../protocol/workspace'
import type { App } from '../app-context'
import type { OpenFiles } from '../editor/open-files'
import type { Explorer } from '../files/explorer'
import { confirm } from '../kit/confirm'
import { toast } from '../kit/toast'
import type { Command, OpenProject } from '../project-context'
import { settingsSections } from '../settings/SettingsDialog'
import { exportProject, renameProject } from '../start/project-actions'
import { dockViews } from './Dock'
import type { Layout } from './layout'

export type Overlay = 'files' | 'commands' | 'shortcuts'

export interface Bench {
  app: App
  project: OpenProject
  layout: Layout
  files: OpenFiles
  explorer: Explorer
  showOverlay(overlay: Overlay | undefined): void
}

export const SHORTCUTS = {
  commands: 'Mod+K',
  files: 'Mod+P',
  search: 'Mod+Shift+F',
  dock: 'Mod+J',
  sheet: 'Mod+Shift+H',
}

export async function leaveProject({ app, project, files }: Bench): Promise<void> {
  const mayStop =
    project.chats.running().length === 0 ||
    (await confirm({
      title: 'Stop the turn and leave?',
      message: 'Closing the project ends the turn that is running. What it has applied so far stays.',
      action: 'Stop and leave',
    }))
  if (mayStop && (await files.mayLeave())) app.navigate(undefined)
}

export async function exportOpenProject({ app, project, files }: Bench, options: { withGit: boolean }) {
  await project.desk.flush()
  await exportProject(app, project.info(), options)
  if (project.copy !== MAIN_COPY)
    toast('The zip holds the main copy. Merge this branch to export its changes.')
  // An export is how work is rescued from full storage, so a failed save must not block it.
  const unsaved = files.unsaved().filter((buffer) => buffer.status().kind === 'failed')
  if (unsaved[0]) toast(`The zip lacks your unsaved changes to ${unsaved[0].path}.`, { tone: 'danger' })
}

/** The workbench's own commands and those of the features. Of two with one title, the later counts. */
export function allCommands(bench: Bench): Command[] {
  const { app, project, layout, files, explorer, showOverlay } = bench
  const { desk } = project
  const sections = settingsSections(app, project)
  const active = files.active()
  const onActiveFile: Command[] = active
    ? [
        { title: 'Focus the editor', shortcut: 'Mod+E', run: () => desk.openFile(active) },
        { title: 'Next tab', shortcut: 'Alt+PageDown', run: () => files.step(1) },
        { title: 'Previous tab', shortcut: 'Alt+PageUp', run: () => files.step(-1) },
        { title: 'Close this tab', shortcut: 'Alt+W', run: () => files.close([active]) },
        { title: 'Close all tabs', run: () => files.close(files.paths()) },
        { title: 'Rename or move this file', run: () => void explorer.rename(active) },
      ]
    : []
  const commands: Command[] = [
    { title: 'Go to a file', shortcut: SHORTCUTS.files, run: () => showOverlay('files') },
    { title: 'Search the project', shortcut: SHORTCUTS.search, run: () => desk.reveal('search') },
    { title: 'Focus the chat', shortcut: 'Mod+Shift+L', run: () => desk.reveal('chat') },
    { title: 'Focus the file tree', shortcut: 'Mod+Shift+E', run: () => desk.reveal('files') },
    ...dockViews(project).map(({ id, title, shortcut }) => ({
      title: `Show the ${title.toLowerCase()}`,
      shortcut,
      run: () => layout.enterDock(id),
    })),
    { title: 'New file', run: () => explorer.newFile('') },
    { title: 'New folder', run: () => void explorer.newFolder('') },
    { title: 'Save now', shortcut: 'Mod+S', run: () => desk.flush() },
    ...onActiveFile,
    ...project.contributions().flatMap((contribution) => contribution.commands ?? []),
    { title: 'Mode: Auto', run: () => app.mode.choose('auto') },
    ...MODE_NAMES.map((mode) => ({ title: `Mode: ${MODES[mode].label}`, run: () => app.mode.choose(mode) })),
    { title: 'Toggle the sidebar', shortcut: 'Mod+B', run: () => layout.toggle('side') },
    { title: 'Toggle the dock', shortcut: SHORTCUTS.dock, run: () => layout.toggle('dock') },
    { title: 'Toggle the chat', run: () => layout.toggle('chat') },
    { title: 'Export zip', run: () => exportOpenProject(bench, { withGit: false }) },
    { title: 'Export with .git', run: () => exportOpenProject(bench, { withGit: true }) },
    { title: 'Rename the project', run: () => void renameProject(app, project.info()) },
    { title: 'All projects', run: () => leaveProject(bench) },
    ...sections.map(({ id, title }, index) => ({
      title: `Settings: ${title}`,
      shortcut: index === 0 ? 'Mod+,' : undefined,
      run: () => app.showSettings(id),
    })),
    { title: 'Keyboard shortcuts', shortcut: SHORTCUTS.sheet, run: () => showOverlay('shortcuts') },
  ]
  return [...new Map(commands.map((command) => [command.title, command])).values()]
}
