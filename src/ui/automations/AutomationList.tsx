import Play from '@lucide/solid/icons/play'
import Trash from '@lucide/solid/icons/trash'
import { For, Show } from 'solid-js'
import type { Automation, Automations } from '../../protocol/automations'
import { Fold } from '../chat/Fold'
import { IconButton } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import styles from './Automations.module.css'
import { Terms, triggerLabel } from './Terms'

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'short' })

export default function AutomationList(props: { automations: Automations }) {
  return (
    <section class={styles.list} aria-label="Accepted automations">
      <For
        each={props.automations.list()}
        keyed={false}
        fallback={
          <small>
            In Build or Agent, describe a job to run on each commit, when tests fail, on a schedule or by
            hand. Nothing runs until you accept the proposal.
          </small>
        }
      >
        {(automation) => <Item automation={automation()} automations={props.automations} />}
      </For>
    </section>
  )
}

function Item(props: { automation: Automation; automations: Automations }) {
  const { chats, writable } = useProject()
  const isRunning = (chat: string | undefined) => !!chat && props.automations.active()?.info().id === chat
  const resultOf = (run: Automation['runs'][number]) =>
    run.result ?? (isRunning(run.chat) ? 'Running…' : 'Not finished')
  const isUnderWay = () =>
    props.automations.isQueued(props.automation.id) || isRunning(props.automation.runs[0]?.chat)

  function status(): string {
    const { id, runs, trigger } = props.automation
    if (props.automations.isQueued(id)) return 'Next in line'
    return runs[0] ? resultOf(runs[0]) : triggerLabel(trigger)
  }

  async function remove({ id, title }: Automation) {
    const message = `“${title}” will not run again. The chats of its runs stay.`
    if (await confirm({ title: 'Delete this automation?', message, action: 'Delete', danger: true }))
      await props.automations.remove(id)
  }

  return (
    <div class={styles.item} role="group" aria-label={props.automation.title}>
      <input
        type="checkbox"
        aria-label="On"
        title="While it is off, no trigger starts it"
        checked={props.automation.isOn}
        disabled={!writable()}
        onChange={({ currentTarget: { checked } }) =>
          void attempt(() => props.automations.setOn(props.automation.id, checked))
        }
      />
      <Fold
        summary={
          <>
            <b class="truncate">{props.automation.title}</b>
            <small class="truncate">{status()}</small>
          </>
        }
      >
        <div class={styles.details}>
          <Terms of={props.automation} />
          <For each={props.automation.runs} keyed={false}>
            {(run) => (
              <button
                type="button"
                class={styles.run}
                aria-current={chats.current().info().id === run().chat && 'true'}
                disabled={!chats.list().some(({ id }) => id === run().chat)}
                onClick={() => void attempt(() => chats.select(run().chat))}
              >
                <small>{when.format(run().at)}</small>
                <span class="truncate">{resultOf(run())}</span>
              </button>
            )}
          </For>
          <Show when={props.automation.runs.length === 0}>
            <small>It has not run yet.</small>
          </Show>
        </div>
      </Fold>
      <IconButton
        icon={Play}
        label="Run now"
        size="small"
        disabled={!writable() || isUnderWay()}
        onClick={() => props.automations.runNow(props.automation.id)}
      />
      <IconButton
        icon={Trash}
        label="Delete automation"
        size="small"
        disabled={!writable()}
        onClick={() => void attempt(() => remove(props.automation))}
      />
    </div>
  )
}
