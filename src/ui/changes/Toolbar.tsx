import Archive from '@lucide/solid/icons/archive'
import ArrowDown from '@lucide/solid/icons/arrow-down'
import ArrowUp from '@lucide/solid/icons/arrow-up'
import GitBranch from '@lucide/solid/icons/git-branch'
import RefreshCw from '@lucide/solid/icons/refresh-cw'
import Server from '@lucide/solid/icons/server'
import { createSignal, Show, type ParentProps } from 'solid-js'
import type { GitRefs, GitStatus } from '../../protocol/git'
import { Button, IconButton } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { Menu, type MenuItem } from '../kit/Menu'
import type { GitActions } from './actions'
import { BranchesDialog } from './BranchesDialog'
import styles from './Changes.module.css'
import { branchLabel, changedFiles } from './status'

export function Toolbar(
  props: ParentProps<{ status: GitStatus; refs: GitRefs; actions: GitActions; onEditRemote(): void }>,
) {
  const [isChoosing, setChoosing] = createSignal(false)
  const isBusy = () => props.actions.transfer() !== undefined
  const count = (side: 'ahead' | 'behind') => {
    const commits = props.status.upstream?.[side]
    return commits ? `(${commits})` : undefined
  }

  const fetch = () =>
    props.actions.sync(['fetch', '--prune'], ({ stderr }) =>
      stderr ? 'Fetched.' : 'Nothing new on the remote.',
    )
  const pull = () =>
    props.actions.sync(['pull'], ({ stdout }) =>
      stdout.startsWith('Already')
        ? 'Already up to date.'
        : `Pulled.${/ \d+ files? changed.*/.exec(stdout)?.[0] ?? ''}`,
    )
  const push = () =>
    props.actions.sync(['push', '--set-upstream'], ({ stderr }) =>
      stderr.startsWith('Everything') ? 'Nothing to push.' : `Pushed ${props.status.branch}.`,
    )

  async function drop(position: number, title: string) {
    const question = {
      title: 'Drop this stash?',
      message: `“${title}” will be lost.`,
      action: 'Drop',
      danger: true,
    }
    if (await confirm(question)) await props.actions.git('stash', 'drop', String(position))
  }
  const stashItems = (): MenuItem[] => [
    {
      label: 'Stash uncommitted work',
      disabled: changedFiles(props.status) === 0,
      run: () => props.actions.git('stash', '--include-untracked'),
    },
    ...props.refs.stashes.flatMap(({ message }, position) => [
      { label: `Restore “${message}”`, run: () => props.actions.git('stash', 'pop', String(position)) },
      { label: `Drop “${message}”`, danger: true, run: () => drop(position, message) },
    ]),
  ]

  return (
    <div class={styles.toolbar}>
      <Button
        size="small"
        icon={GitBranch}
        aria-label={`Branch: ${branchLabel(props.status)}`}
        onClick={() => setChoosing(true)}
      >
        <span class="truncate">{branchLabel(props.status)}</span>
      </Button>
      {props.children}
      <span class={styles.spacer} />
      <Menu label="Stashes" size="small" icon={Archive} items={stashItems()}>
        {props.refs.stashes.length || undefined}
      </Menu>
      <Show
        when={props.refs.remotes.length > 0}
        fallback={
          <Button size="small" variant="ghost" icon={Server} onClick={() => props.onEditRemote()}>
            Add a remote
          </Button>
        }
      >
        <IconButton size="small" icon={Server} label="Edit the remote" onClick={() => props.onEditRemote()} />
        <IconButton
          size="small"
          icon={RefreshCw}
          label="Fetch"
          disabled={isBusy()}
          onClick={() => void fetch()}
        />
        <Button
          size="small"
          variant="ghost"
          icon={ArrowDown}
          aria-label="Pull"
          disabled={isBusy() || !props.status.upstream}
          onClick={() => void pull()}
        >
          Pull {count('behind')}
        </Button>
        <Button
          size="small"
          variant="ghost"
          icon={ArrowUp}
          aria-label="Push"
          disabled={isBusy()}
          onClick={() => void push()}
        >
          Push {count('ahead')}
        </Button>
      </Show>
      <Show when={isChoosing()}>
        <BranchesDialog
          current={props.status.branch}
          refs={props.refs}
          actions={props.actions}
          onClose={() => setChoosing(false)}
        />
      </Show>
    </div>
  )
}
