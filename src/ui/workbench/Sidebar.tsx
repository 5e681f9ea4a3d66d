import { createEffect, Show } from 'solid-js'
import { FilesActions, FilesPanel } from '../files/FilesPanel'
import { Tabs } from '../kit/Tabs'
import { SearchPanel } from '../search/SearchPanel'
import type { Bench } from './commands'
import { KeptAlive } from './KeptAlive'
import { Splitter } from './Splitter'
import styles from './Workbench.module.css'

const TITLES = { files: 'Files', search: 'Search' }

export function Sidebar(props: { bench: Bench }) {
  const { project, layout, explorer, files } = props.bench
  let sidebar!: HTMLElement
  const shows = (view: keyof typeof TITLES) => layout.shows('side') && layout.sideView() === view
  createEffect(project.desk.viewRequest, (request) => {
    if (request?.view === 'files') sidebar.querySelector<HTMLElement>('[role=tree]')?.focus()
  })
  return (
    <section
      ref={sidebar}
      class={styles.side}
      style={{ width: `${layout.size('side')}px` }}
      aria-label="Sidebar"
      hidden={!layout.shows('side')}
    >
      <div class={styles.strip}>
        <Tabs<keyof typeof TITLES>
          label="Sidebar views"
          items={['files', 'search']}
          selected={layout.sideView()}
          onSelect={project.desk.reveal}
        >
          {(view) => TITLES[view]}
        </Tabs>
        <Show when={shows('files')}>
          <FilesActions explorer={explorer} />
        </Show>
      </div>
      <KeptAlive name="File tree" shown={shows('files')}>
        <FilesPanel explorer={explorer} files={files} />
      </KeptAlive>
      <KeptAlive name="Search" shown={shows('search')}>
        <SearchPanel shown={shows('search')} />
      </KeptAlive>
      <Splitter layout={layout} area="side" label="Resize the sidebar" />
    </section>
  )
}
