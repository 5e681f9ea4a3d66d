import Download from '@lucide/solid/icons/download'
import GitBranch from '@lucide/solid/icons/git-branch'
import Pencil from '@lucide/solid/icons/pencil'
import Trash from '@lucide/solid/icons/trash'
import { createMemo, For, Show } from 'solid-js'
import type { ProjectInfo } from '../../protocol/workspace'
import { useApp } from '../app-context'
import { Menu, type MenuItem } from '../kit/Menu'
import { deleteProject, exportProject, renameProject } from './project-actions'
import styles from './StartScreen.module.css'

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export function ProjectList() {
  const app = useApp()
  const projects = createMemo(() => app.projects.list().toSorted((a, b) => b.updatedAt - a.updatedAt))
  const actions = (project: ProjectInfo): MenuItem[] => [
    { label: 'Rename', icon: Pencil, run: () => renameProject(app, project) },
    { label: 'Export zip', icon: Download, run: () => exportProject(app, project, { withGit: false }) },
    { label: 'Export with .git', icon: GitBranch, run: () => exportProject(app, project, { withGit: true }) },
    { label: 'Delete', icon: Trash, danger: true, run: () => deleteProject(app, project) },
  ]
  return (
    <section class={styles.projects}>
      <h2>Projects</h2>
      <Show
        when={projects().length > 0}
        fallback={
          <p class={styles.none}>No projects yet. Start one above, or drop a zip or a folder here.</p>
        }
      >
        <ul aria-label="Projects">
          <For each={projects()} keyed={({ id }) => id}>
            {(project) => (
              <li>
                <button type="button" class={styles.project} onClick={() => app.navigate(project().id)}>
                  <span class={styles.initial} aria-hidden="true">
                    {/[\p{L}\p{N}]/u.exec(project().name)?.[0]}
                  </span>
                  <span class="truncate">{project().name}</span>
                </button>
                <small>{dates.format(project().updatedAt)}</small>
                <Menu label={`Actions for ${project().name}`} items={actions(project())} />
              </li>
            )}
          </For>
        </ul>
      </Show>
    </section>
  )
}
