import './kit/base.css'
import { createEffect, lazy, Loading, Show } from 'solid-js'
import { useApp } from './app-context'
import { Button } from './kit/Button'
import { Notice } from './kit/Notice'
import { Panel } from './kit/Panel'
import { Pending } from './kit/Spinner'
import { Toasts } from './kit/toast'
import { ProjectContext, type OpenProject } from './project-context'
import styles from './Root.module.css'
import { SettingsDialog } from './settings/SettingsDialog'
import { StartScreen } from './start/StartScreen'

const Workbench = lazy(() => import('./workbench/Workbench'), { export: 'Workbench' })

const Opening = () => <Pending label="Opening the project…" />

export function Root(props: {
  project: OpenProject | undefined
  opening: boolean
  error: string | undefined
}) {
  const app = useApp()
  // The workbench's code loads while the project's files do.
  createEffect(
    () => props.opening,
    (opening) => {
      if (opening) void Workbench.preload()
    },
  )
  return (
    <div class={styles.root}>
      <Show when={app.update()}>
        {(update) => (
          <Notice
            banner
            action={
              <Button size="small" disabled={!update().apply} onClick={() => update().apply?.()}>
                Update now
              </Button>
            }
          >
            A new version of Latch is ready
            {update().apply ? '.' : '. You can update once this turn has ended.'}
          </Notice>
        )}
      </Show>
      <Panel name="Latch">
        <Show
          when={props.project}
          keyed
          fallback={
            <Show when={!props.opening} fallback={<Opening />}>
              <StartScreen error={props.error} />
              <SettingsDialog />
            </Show>
          }
        >
          {(project) => (
            <ProjectContext value={project}>
              <Loading fallback={<Opening />}>
                <Workbench />
              </Loading>
              <SettingsDialog />
            </ProjectContext>
          )}
        </Show>
      </Panel>
      <Toasts />
    </div>
  )
}
