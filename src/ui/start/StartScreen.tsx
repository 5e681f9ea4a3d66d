import FileArchive from '@lucide/solid/icons/file-archive'
import FolderOpen from '@lucide/solid/icons/folder-open'
import Plus from '@lucide/solid/icons/plus'
import { createSignal, For, Show } from 'solid-js'
import { useApp } from '../app-context'
import { canPickFolders, pickFolder } from '../disk/folder-access'
import { carriesFiles, droppedEntries, takeFiles } from '../files/picked'
import { Button } from '../kit/Button'
import { Logo } from '../kit/Logo'
import { Notice } from '../kit/Notice'
import { Progress } from '../kit/Progress'
import { attempt } from '../kit/toast'
import { SettingsButton } from '../settings/SettingsDialog'
import { createImporter } from './importer'
import { NewProjectDialog } from './NewProjectDialog'
import { ProjectList } from './ProjectList'
import styles from './StartScreen.module.css'

export function StartScreen(props: { error: string | undefined }) {
  let folderInput!: HTMLInputElement
  const app = useApp()
  const importer = createImporter(app)
  const [isChoosing, setChoosing] = createSignal(false)
  const [isDropping, setDropping] = createSignal(false)
  // Leave to write is asked for at the first save.
  const openFolder = async () =>
    canPickFolders() ? importer.handle(await pickFolder('read')) : folderInput.click()
  return (
    <main
      class={styles.screen}
      data-dropping={isDropping()}
      onDragOver={(event) => {
        if (setDropping(carriesFiles(event))) event.preventDefault()
      }}
      onDragLeave={() => setDropping(false)}
      onDrop={(event) => {
        if (!carriesFiles(event)) return
        event.preventDefault()
        setDropping(false)
        void importer.drop(droppedEntries(event))
      }}
    >
      <div class={styles.column}>
        <header class={styles.header}>
          <Logo size={44} />
          <div>
            <h1>Latch</h1>
            <p>A coding agent that runs in your browser, offline too.</p>
          </div>
          <SettingsButton />
        </header>

        <fieldset class={styles.actions} disabled={importer.job() !== undefined}>
          <Button icon={Plus} onClick={() => setChoosing(true)}>
            New project
          </Button>
          <Button icon={FolderOpen} onClick={() => void attempt(openFolder)}>
            Open folder
          </Button>
          <label>
            <FileArchive />
            Import zip
            <input
              class="visually-hidden"
              type="file"
              accept=".zip,application/zip"
              onChange={(event) => void importer.zip(takeFiles(event.currentTarget)[0])}
            />
          </label>
          <For each={app.startActions}>{(Action) => <Action />}</For>
        </fieldset>
        <input
          ref={(input) => ((folderInput = input).webkitdirectory = true)}
          type="file"
          hidden
          onChange={(event) => void importer.folder(takeFiles(event.currentTarget))}
        />

        <Show when={importer.job()}>
          {(job) => (
            <div class={styles.job}>
              <Progress
                label={`${job().name}: ${importer.progress()?.label ?? 'Starting'}`}
                done={importer.progress()?.done}
                total={importer.progress()?.total}
              />
              <Button onClick={() => job().cancel()}>Cancel</Button>
            </div>
          )}
        </Show>
        <Show when={importer.error() ?? props.error}>
          {(error) => <Notice tone="danger">{error()}</Notice>}
        </Show>

        <ProjectList />
        <small class={styles.footnote}>
          Projects are stored in this browser alone. Export or push what you want to keep elsewhere.
        </small>
      </div>
      <Show when={isChoosing()}>
        <NewProjectDialog
          onCreate={(name, template) => void importer.create(name, template.load)}
          onClose={() => setChoosing(false)}
        />
      </Show>
    </main>
  )
}
