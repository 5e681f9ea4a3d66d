import ChevronDown from '@lucide/solid/icons/chevron-down'
import Download from '@lucide/solid/icons/download'
import GitBranch from '@lucide/solid/icons/git-branch'
import Keyboard from '@lucide/solid/icons/keyboard'
import LayoutGrid from '@lucide/solid/icons/layout-grid'
import PanelLeft from '@lucide/solid/icons/panel-left'
import PanelRight from '@lucide/solid/icons/panel-right'
import Pencil from '@lucide/solid/icons/pencil'
import Search from '@lucide/solid/icons/search'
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
  const name = () => props.bench.project.info().name
  const layout = () => props.bench.layout
  const projectActions: MenuItem[] = [
    { label: 'All projects', icon: LayoutGrid, run: () => leaveProject(props.bench) },
    { label: 'Rename', icon: Pencil, run: () => renameProject(props.bench.app, props.bench.project.info()) },
    {
      label: 'Export with .git',
      icon: GitBranch,
      run: () => exportOpenProject(props.bench, { withGit: true }),
    },
    { label: 'Keyboard shortcuts', icon: Keyboard, run: () => props.bench.showOverlay('shortcuts') },
  ]
  return (
    <header class={styles.topBar}>
      <div>
        <IconButton
          icon={() => <Logo size={20} />}
          label="All projects"
          onClick={() => void leaveProject(props.bench)}
        />
        <h1 class="visually-hidden">{name()}</h1>
        <Menu class={styles.projectMenu} label={`Actions for ${name()}`} items={projectActions}>
          <span class="truncate">{name()}</span>
          <ChevronDown />
        </Menu>
      </div>
      <button type="button" class={styles.finder} onClick={() => props.bench.showOverlay('files')}>
        <Search />
        <span class={layout().isNarrow() ? 'visually-hidden' : 'truncate'}>Go to a file or command</span>
        <Keys shortcut={SHORTCUTS.files} />
      </button>
      <div>
        <Button
          variant="ghost"
          icon={Download}
          onClick={() => void attempt(() => exportOpenProject(props.bench, { withGit: false }))}
        >
          <span class={{ 'visually-hidden': layout().isNarrow() }}>Export zip</span>
        </Button>
        <Show when={!layout().isNarrow()}>
          <IconButton icon={PanelLeft} label="Toggle the sidebar" onClick={() => layout().toggle('side')} />
          <IconButton icon={PanelRight} label="Toggle the chat" onClick={() => layout().toggle('chat')} />
        </Show>
        <SettingsButton />
      </div>
    </header>
  )
}
