import GitFork from 'lucide-solid/icons/git-fork'
import { lazy, Show } from 'solid-js'
import { Portal } from 'solid-js/web'
import type { PlanState } from '../../chat/plan'
import { plural } from '../../fs/text'
import { MAIN_COPY } from '../../protocol/workspace'
import { useChat } from '../chat/chat-context'
import { Button } from '../kit/Button'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import type { Branches } from './branches'
import styles from './branches.module.css'

const BranchesDialog = lazy(() => import('./BranchesDialog'))

export function BuildOnBranch(props: { state: PlanState; branches: Branches }) {
  const chat = useChat()
  return (
    <Show when={chat.isOnMainCopy}>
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

/** Says which copy the chat on screen works on, as soon as there is more than one. */
export function CopyBanner(props: { branches: Branches }) {
  const { chats } = useProject()
  const { isOnMainCopy } = useChat()
  function leave() {
    const latest = props.branches.chatOf(MAIN_COPY)
    return latest ? chats.select(latest.id) : chats.create()
  }
  return (
    <Show when={!isOnMainCopy || props.branches.list().length > 0}>
      <div class={styles.banner} data-branch={!isOnMainCopy} role="status">
        <GitFork />
        <Show when={!isOnMainCopy} fallback={<span>This chat works on the main copy.</span>}>
          <span>
            <b>This chat works on a branch.</b> The editor, terminal and preview show the main copy.
          </span>
          <Button size="small" variant="ghost" onClick={() => void attempt(leave)}>
            Leave
          </Button>
        </Show>
        <Button size="small" onClick={() => props.branches.show(true)}>
          Compare
        </Button>
      </div>
    </Show>
  )
}

export function BranchStatus(props: { branches: Branches }) {
  const { branches } = props
  const isWaiting = () => branches.list().some(({ copy }) => branches.turnOn(copy)?.prompts().length)
  return (
    <>
      <Show when={branches.list().length > 0}>
        <Button variant="ghost" onClick={() => branches.show(true)}>
          <GitFork /> {plural(branches.list().length, 'plan branch', 'plan branches')}
          {isWaiting() && ', waiting for you'}
        </Button>
      </Show>
      <Show when={branches.isShown()}>
        <Portal>
          <BranchesDialog branches={branches} />
        </Portal>
      </Show>
    </>
  )
}
