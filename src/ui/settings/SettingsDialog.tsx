import SettingsIcon from '@lucide/solid/icons/settings'
import X from '@lucide/solid/icons/x'
import { createMemo, For, Show } from 'solid-js'
import { useApp, type App, type View } from '../app-context'
import { IconButton } from '../kit/Button'
import { Modal } from '../kit/Dialog'
import { Panel } from '../kit/Panel'
import { useProjectIfOpen, type OpenProject } from '../project-context'
import styles from './SettingsDialog.module.css'

export function settingsSections(app: App, project: OpenProject | undefined): View[] {
  const contributed = project?.contributions().flatMap(({ settings }) => settings ?? []) ?? []
  return [...app.settingsSections, ...contributed].sort((a, b) => a.order - b.order)
}

const groupOf = ({ order }: View) => Math.floor(order / 10)

export function SettingsButton() {
  const [app, project] = [useApp(), useProjectIfOpen()]
  const open = () => app.showSettings(settingsSections(app, project)[0]?.id)
  return <IconButton icon={SettingsIcon} label="Settings" onClick={open} />
}

export function SettingsDialog() {
  const [app, project] = [useApp(), useProjectIfOpen()]
  const sections = createMemo(() => settingsSections(app, project))
  const current = createMemo(() => sections().find(({ id }) => id === app.shownSettings()) ?? sections()[0])
  const close = () => app.showSettings(undefined)
  return (
    <Show when={app.shownSettings() !== undefined}>
      <Modal label="Settings" class={styles.dialog} onClose={close}>
        <div class={styles.frame}>
          <h2>Settings</h2>
          <nav aria-label="Sections">
            <For each={sections()}>
              {(section, index) => (
                <button
                  type="button"
                  data-starts-group={groupOf(section) > groupOf(sections()[index() - 1] ?? section)}
                  autofocus={section === current()}
                  aria-current={section === current() ? 'true' : undefined}
                  onClick={() => app.showSettings(section.id)}
                >
                  {section.title}
                </button>
              )}
            </For>
            <Show when={!project}>
              <small>Open a project for its own settings.</small>
            </Show>
          </nav>
          <h3>{current()?.title}</h3>
          <Show when={current()} keyed>
            {(section) => (
              <Panel name="This section" class={styles.section} tabindex={0}>
                <section.component />
              </Panel>
            )}
          </Show>
          <IconButton class={styles.close} icon={X} label="Close" onClick={close} />
        </div>
      </Modal>
    </Show>
  )
}
