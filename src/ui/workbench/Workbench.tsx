import Code from '@lucide/solid/icons/code'
import Folder from '@lucide/solid/icons/folder'
import MessageSquare from '@lucide/solid/icons/message-square'
import SquareTerminal from '@lucide/solid/icons/square-terminal'
import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, For, Match, Show, Switch, untrack } from 'solid-js'
import { useApp } from '../app-context'
import { ChatPanel } from '../chat/ChatPanel'
import { EditorArea } from '../editor/EditorArea'
import { createOpenFiles } from '../editor/open-files'
import { createExplorer } from '../files/explorer'
import { carriesFiles } from '../files/picked'
import { listen } from '../kit/listen'
import { Panel } from '../kit/Panel'
import { attempt } from '../kit/toast'
import { perCopy, ProjectContext, useProject } from '../project-context'
import { Banners } from './Banners'
import { allCommands, SHORTCUTS, type Bench, type Overlay } from './commands'
import { Dock } from './Dock'
import { createLayout } from './layout'
import { Palette } from './Palette'
import { matchesShortcut } from './shortcut'
import { ShortcutSheet } from './ShortcutSheet'
import { Sidebar } from './Sidebar'
import { Splitter } from './Splitter'
import { StatusBar } from './StatusBar'
import { TopBar } from './TopBar'
import { Welcome } from './Welcome'
import styles from './Workbench.module.css'

const AREAS = [
  { area: 'chat', title: 'Chat', icon: MessageSquare },
  { area: 'side', title: 'Files', icon: Folder },
  { area: 'editor', title: 'Editor', icon: Code },
  { area: 'dock', title: 'Tools', icon: SquareTerminal },
] as const

/** Made anew for each working copy that comes on screen. */
function OnCopy(props: { bench: Bench; children: (bench: Bench) => JSX.Element }) {
  return (
    <Show when={props.bench} keyed>
      {(bench) => (
        <ProjectContext value={bench.project}>{untrack(() => props.children(bench))}</ProjectContext>
      )}
    </Show>
  )
}

export function Workbench() {
  const [app, project] = [useApp(), useProject()]
  const layout = createLayout(project, (): boolean => shown().files.paths().length > 0)
  const [overlay, showOverlay] = createSignal<Overlay>()
  const benchOn = perCopy(project, (copy): Bench => {
    const files = createOpenFiles(copy)
    return { app, project: copy, layout, files, explorer: createExplorer(copy, files), showOverlay }
  })
  const shown = createMemo(() => benchOn(project.shown().copy))

  createEffect(
    () => project.info().name,
    (name) => {
      document.title = `${name} · Latch`
      return () => (document.title = 'Latch')
    },
  )

  let chat!: HTMLElement
  createEffect(project.desk.viewRequest, (request) => {
    // On a touch screen, the focus would bring up a keyboard over what was to be shown.
    if (request?.view === 'chat' && matchMedia('(pointer: fine)').matches)
      [...chat.querySelectorAll('textarea')].at(-1)?.focus()
  })

  // The editor and the terminal see a key first, and keep those that mean something to them.
  listen('keydown', (event) => {
    if (event.defaultPrevented || !(event.ctrlKey || event.metaKey || event.altKey)) return
    const matches = (shortcut: string | undefined) => shortcut && matchesShortcut(event, shortcut)
    const command = [SHORTCUTS.commands, 'Mod+Shift+P'].some(matches)
      ? { run: () => showOverlay('commands') }
      : allCommands(shown()).find(({ shortcut }) => matches(shortcut))
    if (!command) return
    event.preventDefault()
    if (!document.querySelector('dialog[open]')) void attempt(() => command.run(''))
  })

  // A file that misses its target would otherwise open in the browser, in place of Latch.
  listen('dragover', (event) => {
    if (event.defaultPrevented || !carriesFiles(event)) return
    event.preventDefault()
    event.dataTransfer!.dropEffect = 'none'
  })

  return (
    <div class={styles.workbench}>
      <TopBar bench={shown()} />
      <Banners />
      <main class={styles.areas}>
        <OnCopy bench={shown()}>{(bench) => <Sidebar bench={bench} />}</OnCopy>
        <div class={styles.centre} hidden={!layout.shows('editor') && !layout.shows('dock')}>
          <OnCopy bench={shown()}>
            {(bench) => (
              <EditorArea
                files={bench.files}
                hidden={!layout.shows('editor')}
                fallback={<Welcome bench={bench} />}
              />
            )}
          </OnCopy>
          <For each={project.copies()}>
            {(copy) => (
              <ProjectContext value={copy}>
                <Dock layout={layout} />
              </ProjectContext>
            )}
          </For>
        </div>
        <section
          ref={chat}
          class={styles.chat}
          style={{ width: `${layout.size('chat')}px` }}
          aria-label="Chat"
          hidden={!layout.shows('chat')}
        >
          <Splitter layout={layout} area="chat" label="Resize the chat" />
          <Panel name="The chat">
            <ChatPanel />
          </Panel>
        </section>
      </main>
      <StatusBar />
      <Show when={layout.isNarrow()}>
        <nav class={styles.switcher} aria-label="Panels">
          <For each={AREAS}>
            {(it) => (
              <button
                type="button"
                aria-current={layout.shows(it.area) ? 'true' : 'false'}
                onClick={() => layout.show(it.area)}
              >
                <it.icon />
                {it.title}
              </button>
            )}
          </For>
        </nav>
      </Show>
      <Switch>
        <Match when={overlay() === 'files'}>
          <Palette bench={shown()} start="" />
        </Match>
        <Match when={overlay() === 'commands'}>
          <Palette bench={shown()} start=">" />
        </Match>
        <Match when={overlay() === 'shortcuts'}>
          <ShortcutSheet bench={shown()} />
        </Match>
      </Switch>
    </div>
  )
}
