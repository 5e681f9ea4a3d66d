import { createMemo, createSignal, refresh, Show } from 'solid-js'
import { formatBytes } from '../../fs/limits'
import { plural } from '../../fs/text'
import { PACKAGE_CACHE } from '../../protocol/packages'
import type { Remote } from '../../protocol/rpc'
import type { BackupApi, BackupSummary, Progress } from '../../protocol/workspace'
import { takeFiles } from '../files/picked'
import { Button } from '../kit/Button'
import { download } from '../kit/download'
import { Checkbox, Row, Stack } from '../kit/Field'
import { Notice } from '../kit/Notice'
import { attempt } from '../kit/toast'
import { useProjectIfOpen } from '../project-context'
import { createJob, JobProgress } from './job'
import styles from './storage.module.css'

export interface StorageServices extends Pick<Remote<BackupApi>, 'write' | 'describe'> {
  restore(...args: Parameters<BackupApi['restore']>): Promise<void>
  /** Resolves to the bytes freed. */
  reclaim(onProgress: (progress: Progress) => void, signal: AbortSignal): Promise<number>
}

type Space = StorageEstimate & { isKept: boolean }

const measureSpace = async (): Promise<Space> => ({
  ...(await navigator.storage.estimate()),
  isKept: await navigator.storage.persisted(),
})

export function StorageSettings(props: { services: StorageServices }) {
  let fileInput!: HTMLInputElement
  const project = useProjectIfOpen()
  const job = createJob()
  const [outcome, setOutcome] = createSignal<string>()
  const [offered, setOffered] = createSignal<BackupSummary & { file: File }>()
  const [withSettings, setWithSettings] = createSignal(false)
  const space = createMemo<Space | undefined>(measureSpace, { loadingValue: undefined })

  /** `work` resolves to a sentence about what it did. */
  const run = (
    work: (onProgress: (progress: Progress) => void, signal: AbortSignal) => Promise<string | undefined>,
  ) =>
    void job.run(async (...args) => {
      setOutcome()
      setOutcome(await work(...args))
      await refresh(space)
    })

  async function keep() {
    const isKept = await navigator.storage.persist()
    setOutcome(
      isKept
        ? undefined
        : 'The browser said no. It is more likely to agree once Latch is installed as an app, or bookmarked.',
    )
    await refresh(space)
  }

  const reclaim = () =>
    run(async (...args) => {
      const freed = await props.services.reclaim(...args)
      return freed > 0
        ? `Freed ${formatBytes(freed)}. The browser may take a while to count it.`
        : 'There was nothing to reclaim.'
    })

  const clearPackages = () =>
    run(async () => {
      await caches.delete(PACKAGE_CACHE)
      return 'The package cache is empty. The next install needs the registry.'
    })

  const backUp = () =>
    run(async (...args) => {
      await project?.desk.flush()
      const file = await props.services.write(...args)
      download(`latch-backup-${new Date().toISOString().slice(0, 10)}.zip`, file)
      return `Made a backup of ${formatBytes(file.size)}.`
    })

  const offer = (file: File | undefined) =>
    run(async () => {
      setOffered()
      setWithSettings(false)
      if (file) setOffered({ ...(await props.services.describe(file)), file })
      return undefined
    })

  const restore = ({ file, projects }: BackupSummary & { file: File }) =>
    run(async (...args) => {
      await props.services.restore(file, { withSettings: withSettings() }, ...args)
      setOffered()
      return `Restored ${plural(projects.length, 'project')}. Keys and tokens are in no backup, so enter them again.`
    })

  return (
    <Stack>
      <Show when={space()}>
        {(it) => (
          <>
            <p>
              Latch uses {formatBytes(it().usage ?? 0)} of the {formatBytes(it().quota ?? 0)} that this
              browser allows it.
            </p>
            <Show
              when={!it().isKept}
              fallback={<Notice>The browser keeps this storage until you clear it yourself.</Notice>}
            >
              <Notice
                tone="warning"
                action={
                  <Button size="small" onClick={() => void attempt(keep)}>
                    Ask to keep it
                  </Button>
                }
              >
                The browser may clear this storage when the disk runs low.
              </Notice>
            </Show>
          </>
        )}
      </Show>

      <h4>Space</h4>
      <small>
        Reclaiming removes old versions of files that no commit, branch or chat refers to. To free what a
        chat's undo holds, delete the chat.
      </small>
      <Row>
        <Button disabled={job.isRunning()} onClick={reclaim}>
          Reclaim space
        </Button>
        <Button disabled={job.isRunning()} onClick={clearPackages}>
          Clear the package cache
        </Button>
      </Row>

      <h4>Backup</h4>
      <small>
        One file holds every project with its history and chats, and your settings. It has no API keys or
        tokens, but it has your files, such as .env, and it is not encrypted.
      </small>
      <Row>
        <Button disabled={job.isRunning()} onClick={backUp}>
          Back up everything
        </Button>
        <Button disabled={job.isRunning()} onClick={() => fileInput.click()}>
          Restore a backup
        </Button>
        <input
          ref={fileInput}
          type="file"
          accept=".zip,application/zip"
          hidden
          onChange={(event) => offer(takeFiles(event.currentTarget)[0])}
        />
      </Row>
      <Show when={offered()}>
        {(backup) => (
          <div class={styles.offer}>
            <p>
              This backup of {new Date(backup().createdAt).toLocaleString()} has{' '}
              {plural(backup().projects.length, 'project')}
              {backup().projects.length > 0 && `: ${backup().projects.join(', ')}`}. Nothing that is here now
              is replaced.
            </p>
            <Checkbox
              label="Also restore settings and permissions"
              hint="Models, servers, memories, automations and all that the agent was allowed to do unasked. Choose this only for a backup of your own."
              checked={withSettings()}
              onChange={setWithSettings}
            />
            <Row>
              <Button variant="primary" disabled={job.isRunning()} onClick={() => restore(backup())}>
                Restore
              </Button>
            </Row>
          </div>
        )}
      </Show>
      <JobProgress job={job} />
      <Show when={outcome()}>{(text) => <Notice>{text()}</Notice>}</Show>
    </Stack>
  )
}
