import ChevronDown from '@lucide/solid/icons/chevron-down'
import ChevronUp from '@lucide/solid/icons/chevron-up'
import Maximize from '@lucide/solid/icons/maximize-2'
import Minimize from '@lucide/solid/icons/minimize-2'
import { createEffect, createMemo, For, Show } from 'solid-js'
import type { View } from '../app-context'
import { IconButton } from '../kit/Button'
import { Tabs } from '../kit/Tabs'
import { useProject, type OpenProject } from '../project-context'
import { KeptAlive } from './KeptAlive'
import type { Layout } from './layout'
import { Splitter } from './Splitter'
import styles from './Workbench.module.css'

export const dockViews = (project: OpenProject): View[] =>
  project
    .contributions()
    .flatMap(({ dock }) => dock ?? [])
    .filter(({ isFor }) => isFor?.(project.copy) ?? true)
    .sort((a, b) => a.order - b.order)

/** One working copy's tabs. While another copy is on screen they are only hidden, so their programs run on. */
export function Dock(props: { layout: Layout }) {
  const project = useProject()
  const views = createMemo(() => dockViews(project))
  const isShown = () => project.shown() === project
  const isOpen = () => isShown() && props.layout.shows('dock')
  const isFull = () => !props.layout.shows('editor')
  const current = createMemo(() =>
    isOpen() ? (views().find(({ id }) => id === props.layout.dockView()) ?? views()[0]) : undefined,
  )
  let dock!: HTMLElement
  const focusTab = () => dock.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus()
  createEffect(() => props.layout.dockEntered(), focusTab, { defer: true })
  return (
    <section
      ref={dock}
      class={styles.dock}
      aria-label="Dock"
      data-full={isFull()}
      style={{ height: isOpen() ? `${props.layout.size('dock')}px` : undefined }}
      hidden={!isShown() || (props.layout.isNarrow() && !isOpen())}
    >
      <Show when={isOpen() && !isFull()}>
        <Splitter layout={props.layout} area="dock" label="Resize the dock" />
      </Show>
      <div class={styles.strip}>
        <Tabs
          label="Dock views"
          items={views()}
          selected={current()}
          onSelect={({ id }) => project.desk.reveal(id)}
        >
          {(view) => view.title}
        </Tabs>
        <Show when={!props.layout.isNarrow()}>
          <Show when={isOpen() && !props.layout.yieldsToDock()}>
            <IconButton
              size="small"
              icon={isFull() ? Minimize : Maximize}
              label={isFull() ? 'Restore the dock' : 'Maximise the dock'}
              onClick={() => props.layout.toggle('editor')}
            />
          </Show>
          <IconButton
            size="small"
            icon={isOpen() ? ChevronDown : ChevronUp}
            label={isOpen() ? 'Hide the dock' : 'Show the dock'}
            onClick={() => props.layout.toggle('dock')}
          />
        </Show>
      </div>
      <For each={views()}>
        {(view) => (
          <KeptAlive name={view.title} shown={view === current()}>
            <view.component />
          </KeptAlive>
        )}
      </For>
    </section>
  )
}
