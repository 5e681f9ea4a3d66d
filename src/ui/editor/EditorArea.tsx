import type { JSX } from '@solidjs/web'
import { createMemo, lazy, Show } from 'solid-js'
import { basename, dirname } from '../../fs/path'
import { FileIcon } from '../files/FileIcon'
import { Button } from '../kit/Button'
import { Menu } from '../kit/Menu'
import { Notice } from '../kit/Notice'
import { Panel } from '../kit/Panel'
import { Tabs } from '../kit/Tabs'
import styles from './Editor.module.css'
import type { OpenFiles } from './open-files'

const FileView = lazy(() => import('./FileView'), { export: 'FileView' })

// Its code loads while the project's files do, and the chat does not wait for it.
void FileView.preload()

export function EditorArea(props: { files: OpenFiles; hidden: boolean; fallback: JSX.Element }) {
  const { files } = props
  const hasNamesake = (path: string) =>
    files.paths().some((it) => it !== path && basename(it) === basename(path))
  const others = () => files.paths().filter((path) => path !== files.active())
  const failedElsewhere = createMemo(() =>
    others().find((it) => files.bufferOf(it)?.status().kind === 'failed'),
  )
  return (
    <section class={styles.area} aria-label="Open files" hidden={props.hidden}>
      <Show when={files.paths().length > 0} fallback={props.fallback}>
        <div class={styles.strip}>
          <Tabs
            label="Open files"
            items={files.paths()}
            selected={files.active()}
            tooltip={(path) => path}
            onSelect={(path) => files.open(path, { focus: true })}
            onClose={(path) => void files.close([path])}
          >
            {(path) => (
              <>
                <span class={styles.mark} data-status={files.bufferOf(path)?.status().kind}>
                  <FileIcon path={path} />
                </span>
                <span class="truncate">{basename(path)}</span>
                <Show when={hasNamesake(path) && basename(dirname(path))}>
                  {(it) => <small>{it()}</small>}
                </Show>
              </>
            )}
          </Tabs>
          <Menu
            label="Tab actions"
            size="small"
            items={[
              { label: 'Close this tab', run: () => files.close([files.active()!]) },
              { label: 'Close the other tabs', run: () => files.close(others()) },
              { label: 'Close all tabs', run: () => files.close(files.paths()) },
            ]}
          />
        </div>
        <Show when={failedElsewhere()}>
          {(path) => (
            <Notice
              banner
              tone="danger"
              action={
                <Button size="small" onClick={() => files.open(path(), { focus: true })}>
                  Show it
                </Button>
              }
            >
              {path()} could not be saved.
            </Notice>
          )}
        </Show>
        <Show when={files.active()} keyed>
          {(path) => (
            <Panel name="The editor" role="tabpanel" aria-label="Current file">
              <FileView path={path} files={files} />
            </Panel>
          )}
        </Show>
      </Show>
    </section>
  )
}
