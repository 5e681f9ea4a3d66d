import { createEffect, For, Show } from 'solid-js'
import type { ChatInfo } from '../../chat/entry'
import type { Automations } from '../../protocol/automations'
import { Button } from '../kit/Button'
import { attempt } from '../kit/toast'
import type { OpenProject } from '../project-context'
import styles from './Automations.module.css'

type Thread = ChatInfo['thread']

interface Threads {
  current(): Thread
  /** Goes back to the chat that was last shown in a thread. */
  show(thread: Thread): Promise<void>
}

export function createThreads({ chats, desk }: OpenProject, automations: Automations): Threads {
  const lastShown: Partial<Record<Thread, string>> = {}
  const current = () => chats.current().info().thread
  createEffect(
    () => chats.current().info(),
    ({ thread, id }) => void (lastShown[thread] = id),
  )
  const isRun = (id: string) => automations.list().some(({ runs }) => runs.some(({ chat }) => chat === id))

  async function show(thread: Thread): Promise<void> {
    const run = automations.active()
    const waiting = thread === 'automations' && run?.turn()?.prompts().length ? run.info().id : undefined
    const latest = chats.list().find((chat) => chat.thread === thread && !isRun(chat.id))
    const id = waiting ?? lastShown[thread] ?? latest?.id
    // It may have been deleted since.
    if (id) await chats.select(id).catch(() => chats.create({ thread }))
    else chats.create({ thread })
    desk.reveal('chat')
  }

  return { current, show }
}

const LABELS: Record<Thread, string> = { code: 'Code', automations: 'Automations' }

export function ThreadSwitch(props: { threads: Threads; activity: 'waiting' | 'running' | undefined }) {
  return (
    <div class={styles.threads} role="group" aria-label="Thread">
      <For each={['code', 'automations'] as const}>
        {(thread) => (
          <Button
            size="small"
            variant="ghost"
            aria-pressed={props.threads.current() === thread ? 'true' : 'false'}
            onClick={() => void attempt(() => props.threads.show(thread))}
          >
            {LABELS[thread]}
          </Button>
        )}
      </For>
      <Show when={props.activity}>
        <small role="status" data-activity={props.activity}>
          {props.activity === 'waiting' ? 'A run is waiting for you' : 'A run is in progress'}
        </small>
      </Show>
    </div>
  )
}
