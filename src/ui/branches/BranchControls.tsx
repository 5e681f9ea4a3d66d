import ChevronDown from '@lucide/solid/icons/chevron-down'
import GitFork from '@lucide/solid/icons/git-fork'
import { Portal } from '@solidjs/web'
import { lazy, Loading, Show } from 'solid-js'
import type { PlanState } from '../../chat/plan'
import { plural } from '../../fs/text'
import { MAIN_COPY } from '../../protocol/workspace'
import { useChat } from '../chat/chat-context'
import { Button } from '../kit/Button'
import { Menu, type MenuItem } from '../kit/Menu'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import type { Branches } from './branches'
import styles from './branches.module.css'

const BranchesDialog = lazy(() => import('./BranchesDialog'))

export function BuildOnBranch(props: { state: PlanState; branches: Branches }) {
  const [chat, { copy }] = [useChat(), useProject()]
  return (
    <Show when={copy === MAIN_COPY}>
      <Button
        icon={GitFork}
        disabled={!chat.canSend() || props.branches.isStarting()}
        onClick={() => void attempt(() => props.branches.build(props.state))}
      >
        Build on a branch
      </Button>
    </Show>
  )
}

/** Says which copy is on screen, as soon as there is more than one. */
export function CopyBanner(props: { branches: Branches }) {
  const { branches } = props
  const project = useProject()
  const shown = () => project.shown().copy
  const isBranch = () => shown() !== MAIN_COPY
  const copies = (): MenuItem[] =>
    [MAIN_COPY, ...branches.list().map(({ copy }) => copy)].map((copy) => ({
      label: branches.titleOf(copy),
      detail: copy === shown() ? 'On screen' : undefined,
      run: () => branches.open(copy),
    }))
  return (
    <Show when={isBranch() || branches.list().length > 0}>
      <section class={styles.banner} data-branch={isBranch()} aria-label="Working copy">
        <Menu
          label={`Working copy: ${branches.titleOf(shown())}`}
          size="small"
          icon={GitFork}
          items={copies()}
        >
          <span class="truncate">{branches.titleOf(shown())}</span>
          <ChevronDown />
        </Menu>
        <span class="truncate" role="status">
          {isBranch() &&
            'The chat, files, terminal and preview are on this branch. The main copy stays as it is.'}
        </span>
        <Show when={isBranch()}>
          <Button size="small" variant="ghost" onClick={() => void attempt(() => branches.open(MAIN_COPY))}>
            Leave
          </Button>
        </Show>
        <Button size="small" onClick={() => branches.show(true)}>
          Compare
        </Button>
      </section>
    </Show>
  )
}

export function BranchStatus(props: { branches: Branches }) {
  const { branches } = props
  const isWaiting = () => branches.list().some(({ copy }) => branches.turnOn(copy)?.prompts().length)
  return (
    <>
      <Show when={branches.list().length > 0}>
        <Button variant="ghost" icon={GitFork} onClick={() => branches.show(true)}>
          <span class={{ truncate: !isWaiting() }}>
            {plural(branches.list().length, 'plan branch', 'plan branches')}
            {isWaiting() && ', waiting for you'}
          </span>
        </Button>
      </Show>
      <Show when={branches.isShown()}>
        <Portal>
          <Loading>
            <BranchesDialog branches={branches} />
          </Loading>
        </Portal>
      </Show>
    </>
  )
}
