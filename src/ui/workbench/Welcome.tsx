import { For } from 'solid-js'
import { Logo } from '../kit/Logo'
import { SHORTCUTS, type Bench } from './commands'
import { Keys } from './Keys'
import styles from './Workbench.module.css'

/** Takes the editor's place while no file is open. */
export function Welcome(props: { bench: Bench }) {
  const { showOverlay, project } = props.bench
  const steps = [
    { title: 'Go to a file', shortcut: SHORTCUTS.files, run: () => showOverlay('files') },
    { title: 'Search the project', shortcut: SHORTCUTS.search, run: () => project.desk.reveal('search') },
    { title: 'Find a command', shortcut: SHORTCUTS.commands, run: () => showOverlay('commands') },
    { title: 'Keyboard shortcuts', shortcut: SHORTCUTS.sheet, run: () => showOverlay('shortcuts') },
  ]
  return (
    <div class={styles.welcome}>
      <Logo size={48} />
      <For each={steps}>
        {({ title, shortcut, run }) => (
          <button type="button" onClick={run}>
            {title}
            <Keys shortcut={shortcut} />
          </button>
        )}
      </For>
    </div>
  )
}
