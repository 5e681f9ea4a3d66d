import WifiOff from '@lucide/solid/icons/wifi-off'
import { createSignal, Errored, For, Show } from 'solid-js'
import { messageOf } from '../../fs/text'
import { listen } from '../kit/listen'
import { useProject } from '../project-context'
import styles from './Workbench.module.css'

export function StatusBar() {
  const project = useProject()
  const [isOnline, setOnline] = createSignal(navigator.onLine)
  listen('online', () => setOnline(true))
  listen('offline', () => setOnline(false))
  return (
    <footer class={styles.statusBar}>
      <For each={project.contributions().flatMap(({ statusBar }) => statusBar ?? [])}>
        {(Item) => (
          <Errored fallback={(error) => <span title={messageOf(error())}>An item failed</span>}>
            <Item />
          </Errored>
        )}
      </For>
      <div class={styles.spacer} />
      <Show when={project.desk.activeEditor()?.selection}>
        {(lines) => (
          <span>
            {lines().fromLine === lines().toLine
              ? `Line ${lines().fromLine}`
              : `Lines ${lines().fromLine}–${lines().toLine}`}
          </span>
        )}
      </Show>
      <Show when={!isOnline()}>
        <span role="status" title="Files, search, git, the terminal and a model on this machine still work.">
          <WifiOff /> Offline
        </span>
      </Show>
    </footer>
  )
}
