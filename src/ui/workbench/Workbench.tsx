import { For, lazy } from 'solid-js'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { Panel } from '../kit/Panel'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import { SettingsButton } from '../settings/SettingsDialog'
import { exportProject } from '../start/project-actions'
import { Banners } from './Banners'
import { Dock } from './Dock'
import { createLayout } from './layout'
import { StatusBar } from './StatusBar'
import styles from './Workbench.module.css'

const chatPanels = Object.values(
  import.meta.glob<() => never>('../chat/ChatPanel.tsx', { import: 'ChatPanel' }),
).map((load) => lazy(async () => ({ default: await load() })))

export function Workbench() {
  const [app, project] = [useApp(), useProject()]
  const layout = createLayout(project)
  return (
    <div class={styles.workbench} style={{ '--chat': `${layout.size('chat')}px` }}>
      <header class={styles.topBar}>
        <h1>{project.info().name}</h1>
        <div />
        <div>
          <Button onClick={() => void attempt(() => exportProject(app, project.info(), { withGit: false }))}>
            Export zip
          </Button>
          <SettingsButton />
        </div>
      </header>
      <Banners />
      <main class={styles.areas}>
        <div class={styles.centre}>
          <div class={styles.spacer} />
          <Dock layout={layout} />
        </div>
        <section class={styles.chat} aria-label="Chat">
          <Panel name="The chat">
            <For each={chatPanels}>{(ChatPanel) => <ChatPanel />}</For>
          </Panel>
        </section>
      </main>
      <StatusBar />
    </div>
  )
}
