import Check from '@lucide/solid/icons/check'
import GitMerge from '@lucide/solid/icons/git-merge'
import Trash from '@lucide/solid/icons/trash'
import { createMemo, createSignal, For, Show } from 'solid-js'
import { messageOf } from '../../fs/text'
import type { GitRefs } from '../../protocol/git'
import { Button, IconButton } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { Dialog } from '../kit/Dialog'
import { Field, Stack } from '../kit/Field'
import type { GitActions } from './actions'
import styles from './Changes.module.css'

const MOST_SHOWN = 100

export function BranchesDialog(props: {
  current: string | undefined
  refs: GitRefs
  actions: GitActions
  onClose(): void
}) {
  const [typed, setTyped] = createSignal('')
  const [problem, setProblem] = createSignal<string>()
  const name = () => typed().trim()
  const isLocal = (branch: string) => props.refs.branches.includes(branch)
  const matches = createMemo(() =>
    [...props.refs.branches, ...props.refs.remoteBranches]
      .filter((branch) => branch.toLowerCase().includes(name().toLowerCase()))
      .slice(0, MOST_SHOWN),
  )

  const finish = (...args: string[]) =>
    void props.actions.run(args).then(props.onClose, (error) => setProblem(messageOf(error)))
  function switchTo(branch: string) {
    const local = isLocal(branch) ? branch : branch.replace(/^[^/]+\//, '')
    // By its full name, since several remotes may have a branch of this one.
    finish('switch', ...(isLocal(local) ? [local] : ['--track', branch]))
  }

  async function remove(branch: string) {
    const message = `Commits that are only on ${branch} will be lost.`
    if (await confirm({ title: `Delete ${branch}?`, message, action: 'Delete', danger: true }))
      finish('branch', '-D', branch)
  }

  return (
    <Dialog title="Branches" onClose={props.onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          if (isLocal(name()) || props.refs.remoteBranches.includes(name())) switchTo(name())
          else if (name()) finish('switch', '--create', name())
        }}
      >
        <Stack>
          <Field label="Find or create a branch" error={problem()}>
            <input
              autofocus
              autocomplete="off"
              autocapitalize="off"
              spellcheck="false"
              onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            />
          </Field>
          <div class={styles.branches}>
            <For each={matches()}>
              {(branch) => (
                <div class={styles.row}>
                  <button
                    type="button"
                    aria-label={`Switch to ${branch}`}
                    disabled={branch === props.current}
                    onClick={() => switchTo(branch)}
                  >
                    <span class={styles.letter}>{branch === props.current && <Check />}</span>
                    <span class="truncate">{branch}</span>
                  </button>
                  <Show when={branch !== props.current}>
                    <IconButton
                      size="small"
                      icon={GitMerge}
                      label={`Merge ${branch} into ${props.current ?? 'HEAD'}`}
                      onClick={() => finish('merge', branch)}
                    />
                    <IconButton
                      size="small"
                      icon={Trash}
                      label={`Delete ${branch}`}
                      disabled={!isLocal(branch)}
                      onClick={() => void remove(branch)}
                    />
                  </Show>
                </div>
              )}
            </For>
          </div>
          <Show when={name() && !matches().includes(name())}>
            <Button type="submit" variant="primary">
              Create {name()}
            </Button>
          </Show>
        </Stack>
      </form>
    </Dialog>
  )
}
