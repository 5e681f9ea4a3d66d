import Plus from '@lucide/solid/icons/plus'
import Square from '@lucide/solid/icons/square'
import X from '@lucide/solid/icons/x'
import { createEffect, createSignal, For, Show } from 'solid-js'
import { Button, IconButton } from '../kit/Button'
import { useProject } from '../project-context'
import type { PromptOptions } from './prompt'
import styles from './Terminal.module.css'
import { TerminalView, type TerminalHandle } from './TerminalView'

export function TerminalPanel(props: Pick<PromptOptions, 'open'>) {
  const { desk } = useProject()
  let opened = 0
  function newTab() {
    const [running, setRunning] = createSignal<string>()
    const [handle, setHandle] = createSignal<TerminalHandle>()
    return { name: `Shell ${++opened}`, running, setRunning, handle, setHandle }
  }
  type Tab = ReturnType<typeof newTab>

  const [tabs, setTabs] = createSignal([newTab()])
  // Unset until the user picks a tab, so that a terminal which merely loads does not take the focus.
  const [chosen, choose] = createSignal<Tab | undefined>(undefined, { equals: false })
  const current = () => chosen() ?? tabs()[0]!

  createEffect(
    () => chosen()?.handle(),
    (handle) => handle?.focus(),
  )
  createEffect(desk.viewRequest, (request) => {
    if (request?.view === 'terminal') requestAnimationFrame(() => current().handle()?.focus())
  })

  function showLastOf(all: Tab[]) {
    setTabs(all)
    choose(all.at(-1))
  }

  function close(tab: Tab) {
    const rest = tabs().filter((it) => it !== tab)
    showLastOf(rest.length > 0 ? rest : [newTab()])
  }

  return (
    <div class={styles.panel}>
      <div class={styles.strip} role="group" aria-label="Shells">
        <For each={tabs()}>
          {(tab) => (
            <Button
              variant="ghost"
              size="small"
              class={styles.tab}
              aria-pressed={tab === current() ? 'true' : 'false'}
              title={tab.running()}
              onClick={() => choose(tab)}
            >
              {tab.name}
              <Show when={tab.running()}>{(command) => <small class="truncate">{command()}</small>}</Show>
            </Button>
          )}
        </For>
        <IconButton
          size="small"
          icon={Plus}
          label="New shell"
          onClick={() => showLastOf([...tabs(), newTab()])}
        />
        <span class={styles.spacer} />
        <Show when={current().running()}>
          <IconButton
            size="small"
            icon={Square}
            label="Interrupt (Ctrl+C)"
            onClick={() => current().handle()?.interrupt()}
          />
        </Show>
        <IconButton size="small" icon={X} label="Close this shell" onClick={() => close(current())} />
      </div>
      <For each={tabs()}>
        {(tab) => (
          <TerminalView
            open={props.open}
            hidden={tab !== current()}
            onReady={tab.setHandle}
            onRunning={tab.setRunning}
            onExit={() => close(tab)}
          />
        )}
      </For>
    </div>
  )
}
