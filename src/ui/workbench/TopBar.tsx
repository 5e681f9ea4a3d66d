import ChevronDown from 'lucide-solid/icons/chevron-down'
import Download from 'lucide-solid/icons/download'
import GitBranch from 'lucide-solid/icons/git-branch'
import Keyboard from 'lucide-solid/icons/keyboard'
import LayoutGrid from 'lucide-solid/icons/layout-grid'
import PanelLeft from 'lucide-solid/icons/panel-left'
import PanelRight from 'lucide-solid/icons/panel-right'
import Pencil from 'lucide-solid/icons/pencil'
import Search from 'lucide-solid/icons/search'
import { Show } from 'solid-js'
import { Button, IconButton } from '../kit/Button'
import { Logo } from '../kit/Logo'
import { Menu, type MenuItem } from '../kit/Menu'
import { attempt } from '../kit/toast'
import { SettingsButton } from '../settings/SettingsDialog'
import { renameProject } from '../start/project-actions'
import { exportOpenProject, leaveProject, SHORTCUTS, type Bench } from './commands'
import { Keys } from './Keys'
import styles from './Workbench.module.css'

export function TopBar(props: { bench: Bench }) {
  const { app, project, layout, showOverlay } = props.bench
  const projectActions: MenuItem[] = [
    { label: 'All projects', icon: LayoutGrid, run: () => leaveProject(props.bench) },
    { label: 'Rename', icon: Pencil, run: () => renameProject(app, project.info()) },
    {
      label: 'Export with .git',
      icon: GitBranch,
      run: () => exportOpenProject(props.bench, { withGit: true }),
    },
    { label: 'Keyboard shortcuts', icon: Keyboard, run: () => showOverlay('shortcuts') },
  ]
  return (
    <header class={styles.topBar}>
      <div>
        <IconButton
          icon={() => <Logo size={20} />}
          label="All projects"
          onClick={() => void leaveProject(props.bench)}
        />
        <h1 class="visually-hidden">{project.info().name}</h1>
        <Menu class={styles.projectMenu} label={`Actions for ${project.info().name}`} items={projectActions}>
          <span class="truncate">{project.info().name}</span>
          <ChevronDown />
        </Menu>
      </div>
      <button
        type="button"
        class={styles.finder}
        aria-label="Go to a file or command"
        onClick={() => showOverlay('files')}
      >
        <Search />
        <span class="truncate">Go to a file or command</span>
        <Keys shortcut={SHORTCUTS.files} />
      </button>
      <div>
        <Button
          variant="ghost"
          icon={Download}
          onClick={() => void attempt(() => exportOpenProject(props.bench, { withGit: false }))}
        >
          <span classList={{ 'visually-hidden': layout.isNarrow() }}>Export zip</span>
        </Button>
        <Show when={!layout.isNarrow()}>
          <IconButton icon={PanelLeft} label="Toggle the sidebar" onClick={() => layout.toggle('side')} />
          <IconButton icon={PanelRight} label="Toggle the chat" onClick={() => layout.toggle('chat')} />
        </Show>
        <SettingsButton />
      </div>
    </header>
  )
}
