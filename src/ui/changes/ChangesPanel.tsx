import X from '@lucide/solid/icons/x'
import { createDeferred, createSignal, For, Show } from 'solid-js'
import { plural } from '../../fs/text'
import type { GitRefs, GitStatus } from '../../protocol/git'
import { HostDialog } from '../clone/HostDialog'
import { Button, IconButton } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { Notice } from '../kit/Notice'
import { Progress } from '../kit/Progress'
import { Pending } from '../kit/Spinner'
import { useProject } from '../project-context'
import { createActions, type GitActions } from './actions'
import styles from './Changes.module.css'
import type { Complete } from './draft-message'
import { History } from './History'
import type { LiveStatus } from './status'
import { Toolbar } from './Toolbar'
import { Uncommitted } from './Uncommitted'

const PAGES = ['Uncommitted', 'History'] as const

const NO_REFS: GitRefs = { branches: [], remoteBranches: [], remotes: [], stashes: [] }

export default function ChangesPanel(props: { status: LiveStatus; complete: Complete }) {
  const project = useProject()
  const actions = createActions(project, props.status)
  const refs = createDeferred(() => (props.status.current() ? project.access.git.refs() : NO_REFS), {
    loadingValue: NO_REFS,
  })
  const [page, setPage] = createSignal<(typeof PAGES)[number]>('Uncommitted')
  const [isEditingRemote, setEditingRemote] = createSignal(false)

  function remote(): GitRefs['remotes'][number] | undefined {
    const usual = props.status.current()?.upstream?.name.split('/')[0] ?? 'origin'
    return refs().remotes.find(({ name }) => name === usual) ?? refs().remotes[0]
  }
  const saveRemote = ({ href }: URL) =>
    actions.run(['remote', remote() ? 'set-url' : 'add', remote()?.name ?? 'origin', href])

  return (
    <div class={styles.panel}>
      <Show when={props.status.error()}>
        {(error) => (
          <Notice
            banner
            tone="danger"
            action={
              <Button size="small" onClick={() => void props.status.refresh()}>
                Try again
              </Button>
            }
          >
            Could not read the repository. {error()}
          </Notice>
        )}
      </Show>
      <Show when={props.status.current()} fallback={!props.status.error() && <Pending />}>
        {(status) => (
          <>
            <Toolbar
              status={status()}
              refs={refs()}
              actions={actions}
              onEditRemote={() => setEditingRemote(true)}
            >
              <For each={PAGES}>
                {(name) => (
                  <Button
                    size="small"
                    variant="ghost"
                    aria-pressed={page() === name ? 'true' : 'false'}
                    onClick={() => setPage(name)}
                  >
                    {name}
                  </Button>
                )}
              </For>
            </Toolbar>
            <Banners status={status()} actions={actions} onEditRemote={() => setEditingRemote(true)} />
            {/* Hidden, not removed, so that a half-written message stays. */}
            <div class={styles.body} hidden={page() !== 'Uncommitted'}>
              <Uncommitted status={status()} actions={actions} complete={props.complete} />
            </div>
            <Show when={page() === 'History'}>
              <History status={status()} actions={actions} />
            </Show>
          </>
        )}
      </Show>
      <Show when={isEditingRemote()}>
        <HostDialog
          title="Remote"
          label="Repository URL"
          address={remote()?.url ?? ''}
          onSubmit={saveRemote}
          onClose={() => setEditingRemote(false)}
        />
      </Show>
    </div>
  )
}

function Banners(props: { status: GitStatus; actions: GitActions; onEditRemote(): void }) {
  async function abort(kind: string) {
    const message =
      'The files that it touched go back to the last commit, and what you have resolved is lost.'
    if (await confirm({ title: `Abort the ${kind}?`, message, action: 'Abort', danger: true }))
      await props.actions.git(kind, '--abort')
  }
  const left = () => props.status.conflicted.length
  return (
    <>
      <Show when={props.actions.transfer()}>
        {(transfer) => (
          <div class={styles.transfer}>
            <Progress {...transfer().progress} />
            <Button size="small" onClick={() => transfer().cancel()}>
              Cancel
            </Button>
          </div>
        )}
      </Show>
      <Show when={props.actions.outcome()}>
        {(outcome) => (
          <Notice
            banner
            tone={outcome().tone}
            action={
              <>
                <Show when={outcome().concernsRemote}>
                  <Button size="small" onClick={() => props.onEditRemote()}>
                    Token and proxy
                  </Button>
                </Show>
                <IconButton size="small" icon={X} label="Dismiss" onClick={() => props.actions.dismiss()} />
              </>
            }
          >
            <p class={styles.outcome}>
              {outcome().text}{' '}
              <Show when={outcome().pullRequest}>
                <a href={outcome().pullRequest} target="_blank" rel="noreferrer">
                  Open a pull request
                </a>
              </Show>
            </p>
          </Notice>
        )}
      </Show>
      <Show when={props.status.pending}>
        {(pending) => (
          <Notice
            banner
            tone="warning"
            action={
              <Button size="small" onClick={() => void abort(pending().kind)}>
                Abort {pending().kind}
              </Button>
            }
          >
            A {pending().kind} is under way.{' '}
            {left() > 0 ? `Resolve ${plural(left(), 'file')}, then commit.` : 'Commit to finish it.'}
          </Notice>
        )}
      </Show>
    </>
  )
}
