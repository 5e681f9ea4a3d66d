import Sparkles from '@lucide/solid/icons/sparkles'
import { createEffect, createMemo, createSignal, onCleanup, Show } from 'solid-js'
import type { GitStatus } from '../../protocol/git'
import { gitAuthorSetting } from '../../protocol/git-settings'
import { useApp } from '../app-context'
import { Button } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { Spinner } from '../kit/Spinner'
import { isSecretPath } from '../../fs/secrets'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import type { GitActions } from './actions'
import styles from './Changes.module.css'
import { draftMessage, type Complete } from './draft-message'

export function CommitBox(props: { status: GitStatus; actions: GitActions; complete: Complete }) {
  const [app, project] = [useApp(), useProject()]
  const [message, setMessage] = createSignal('')
  const [drafting, setDrafting] = createSignal<AbortController>()
  const [isCommitting, setCommitting] = createSignal(false)
  const pendingMessage = createMemo(() => props.status.pending?.message)
  createEffect(pendingMessage, (text, previous) => {
    setMessage((typed) => (typed === (previous ?? '') ? (text ?? '') : typed))
  })
  onCleanup(() => drafting()?.abort())

  const takesAll = () => props.status.staged.length === 0 && !props.status.pending
  const hasWork = () => !takesAll() || props.status.unstaged.length > 0
  const canCommit = () =>
    hasWork() && message().trim() !== '' && props.status.conflicted.length === 0 && !isCommitting()

  async function commit() {
    if (!canCommit()) return
    setCommitting(true)
    await attempt(confirmAndCommit)
    setCommitting(false)
  }

  async function confirmAndCommit() {
    // Not the status on screen, which may not show a secret file that has just been written.
    const { staged, unstaged } = await project.access.git.status()
    // Read once, so that the files which are checked are those which are committed.
    const isAll = takesAll()
    const files = isAll ? unstaged : staged
    const secret = files.find(({ path, state }) => state === 'added' && isSecretPath(path))?.path
    const warning = `${secret} looks like a secret file. Once it is committed, a push publishes it.`
    if (
      secret &&
      !(await confirm({
        title: 'Commit a secret file?',
        message: warning,
        action: 'Commit it',
        danger: true,
      }))
    )
      return
    const isReady = !isAll || (await props.actions.git('add', '--all'))
    if (isReady && (await props.actions.git('commit', '--quiet', '--message', message()))) setMessage('')
  }

  async function draft() {
    if (drafting()) return drafting()!.abort()
    const { signal } = setDrafting(new AbortController())
    await props.actions.guard(async () => setMessage(await draftMessage(project, props.complete, signal)))
    if (signal.aborted) props.actions.dismiss()
    setDrafting()
  }

  return (
    <div class={styles.commitBox}>
      <textarea
        aria-label="Describe the commit"
        placeholder="Describe the commit"
        value={message()}
        readonly={drafting() !== undefined}
        onInput={({ currentTarget }) => setMessage(currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && (event.metaKey || event.ctrlKey) && void commit()}
      />
      <div class={styles.line}>
        <Button
          size="small"
          variant="ghost"
          icon={drafting() ? Spinner : Sparkles}
          disabled={!hasWork()}
          title="Have the model write it"
          onClick={() => void draft()}
        >
          {drafting() ? 'Cancel draft' : 'Draft'}
        </Button>
        <span class={styles.spacer} />
        <Show when={!project.settings.get(gitAuthorSetting).name}>
          <Button size="small" variant="ghost" onClick={() => app.showSettings('git')}>
            Set author
          </Button>
        </Show>
        <Button size="small" variant="primary" disabled={!canCommit()} onClick={() => void commit()}>
          {takesAll() ? 'Commit all' : 'Commit'}
        </Button>
      </div>
    </div>
  )
}
