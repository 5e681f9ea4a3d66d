import { createMemo, For } from 'solid-js'
import { Dialog } from '../kit/Dialog'
import { allCommands, SHORTCUTS, type Bench } from './commands'
import { Keys } from './Keys'
import styles from './Palette.module.css'

/** Keys that a panel handles by itself, and so are no commands. */
const IN_PANELS = {
  Chat: { 'Send the message': 'Enter', 'Start a new line': 'Shift+Enter', 'Cycle the mode': 'Mod+.' },
  'File tree': {
    'Open and edit': 'Enter',
    'Open and stay in the tree': 'Space',
    'Rename or move': 'F2',
    Delete: 'Delete',
    'More actions': 'Shift+F10',
  },
  Editor: {
    'Find and replace': 'Mod+F',
    'Select the next occurrence': 'Mod+D',
    'Comment out': 'Mod+/',
    'Move the line up': 'Alt+↑',
    Complete: 'Ctrl+Space',
    'Let Tab leave the editor': 'Escape',
  },
  Terminal: {
    'Complete, or leave an empty line': 'Tab',
    'Leave at any time': 'Shift+Tab',
    'Stop the command': 'Ctrl+C',
    'Clear the screen': 'Ctrl+L',
  },
}

export function ShortcutSheet(props: { bench: Bench }) {
  const groups = createMemo((): Record<string, Record<string, string>> => {
    const commands = allCommands(props.bench).flatMap(({ title, shortcut }) =>
      shortcut ? [[title, shortcut]] : [],
    )
    return {
      Anywhere: { 'Command palette': SHORTCUTS.commands, ...Object.fromEntries(commands) },
      ...IN_PANELS,
    }
  })
  return (
    <Dialog title="Keyboard shortcuts" size="wide" onClose={() => props.bench.showOverlay(undefined)}>
      <div class={styles.sheet} tabindex={0}>
        <For each={Object.entries(groups())}>
          {([name, shortcuts]) => (
            <section>
              <h3>{name}</h3>
              <dl>
                <For each={Object.entries(shortcuts)}>
                  {([title, shortcut]) => (
                    <div>
                      <dt>{title}</dt>
                      <dd>
                        <Keys shortcut={shortcut} />
                      </dd>
                    </div>
                  )}
                </For>
              </dl>
            </section>
          )}
        </For>
      </div>
    </Dialog>
  )
}
