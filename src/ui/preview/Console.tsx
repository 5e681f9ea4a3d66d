import Eraser from '@lucide/solid/icons/eraser'
import Wrench from '@lucide/solid/icons/wrench'
import { createEffect, For, Show } from 'solid-js'
import type { ConsoleEntry } from '../../protocol/preview'
import { Button, IconButton } from '../kit/Button'
import { Notice } from '../kit/Notice'
import { useProject } from '../project-context'
import styles from './Preview.module.css'

export function Console(props: { entries: readonly ConsoleEntry[]; onClear(): void }) {
  let log!: HTMLDivElement
  let follows = true
  createEffect(
    () => props.entries,
    () => {
      if (follows) log.scrollTo(0, log.scrollHeight)
    },
  )
  return (
    <div class={styles.console}>
      <div
        ref={log}
        role="log"
        aria-label="Page console"
        aria-live="off"
        tabindex="0"
        onScroll={() => (follows = log.scrollHeight - log.scrollTop - log.clientHeight < 8)}
      >
        <For each={props.entries} fallback={<p data-level="none">What the page logs appears here.</p>}>
          {(entry) => (
            <p data-level={entry.level}>
              <Show when={entry.count > 1}>
                <span class={styles.count}>{entry.count}</span>{' '}
              </Show>
              <Linked text={entry.text} />
            </p>
          )}
        </For>
      </div>
      <IconButton size="small" icon={Eraser} label="Clear the console" onClick={() => props.onClear()} />
    </div>
  )
}

export function Problem(props: { entry: ConsoleEntry; address: string }) {
  const { desk } = useProject()
  function draft(): void {
    const { level, text } = props.entry
    const what = level === 'build' ? 'does not build' : 'has an error'
    // Indented, so that nothing in the page's text can end the block.
    desk.draftMessage(
      `In the preview, the page at "${props.address}" ${what}. Find the cause and fix it.\n\n${text.replace(/^/gm, '    ')}`,
    )
  }
  return (
    <Notice
      banner
      tone="danger"
      action={
        <Button size="small" icon={Wrench} onClick={draft}>
          Fix this
        </Button>
      }
    >
      <div class={styles.problem}>
        <Linked text={props.entry.text.split('\n').slice(0, 3).join('\n').slice(0, 500)} />
      </div>
    </Notice>
  )
}

/** Text in which each `path:line` of the project opens the editor there. */
function Linked(props: { text: string }) {
  const project = useProject()
  return (
    <For each={props.text.split(/(?<![^\s(])([^\s():]+:\d+)/)}>
      {(part) => {
        const [path = '', line] = part.split(':')
        return (
          <Show when={Number(line) > 0 && project.tree().get(path)} fallback={part}>
            <button
              type="button"
              class={styles.place}
              onClick={() => project.desk.openFile(path, Number(line))}
            >
              {part}
            </button>
          </Show>
        )
      }}
    </For>
  )
}
