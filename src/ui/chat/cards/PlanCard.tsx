import Hammer from '@lucide/solid/icons/hammer'
import Pencil from '@lucide/solid/icons/pencil'
import X from '@lucide/solid/icons/x'
import { createMemo, createSignal, For, Show } from 'solid-js'
import { planToMarkdown, type PlanState } from '../../../chat/plan'
import { useApp } from '../../app-context'
import { Button, IconButton } from '../../kit/Button'
import { Notice } from '../../kit/Notice'
import { attempt } from '../../kit/toast'
import { useProject } from '../../project-context'
import { useChat } from '../chat-context'
import { CopyButton } from '../CopyButton'
import { FileLink } from '../markdown/FileLink'
import { Markdown } from '../markdown/Markdown'
import { modeColour } from '../ModeLabel'
import { Slot } from '../Slot'
import { Exact } from '../Verbatim'
import styles from './cards.module.css'
import { PlanEditor } from './PlanEditor'
import { Commands } from './Prompts'
import { Tick } from './Reports'

const STATUS_LABELS = {
  waiting: 'Not built yet',
  building: 'Building',
  finished: 'Finished',
  closed: 'Closed',
}

export function PlanCard(props: { entryId: string }) {
  const chat = useChat()
  return (
    <Show when={chat.plans().find(({ id }) => id === props.entryId)}>
      {(state) => <Card state={state()} />}
    </Show>
  )
}

function Card(props: { state: PlanState }) {
  const chat = useChat()
  const { writable } = useProject()
  // Each entry makes a new state, but the plan in it is the same object until it is edited.
  const plan = createMemo(() => props.state.plan)
  const isWaiting = createMemo(() => props.state.status === 'waiting')
  const isEditing = () => isWaiting() && chat.editedPlan[0]() === props.state.id
  const setEdited = chat.editedPlan[1]
  const stale = () => chat.staleFiles(props.state)
  return (
    <div
      class={styles.card}
      style={modeColour('plan')}
      role="group"
      aria-label="Proposed plan"
      data-waiting={isWaiting()}
    >
      <Show when={!isEditing()} fallback={<PlanEditor state={props.state} onClose={() => setEdited()} />}>
        <div class={styles.heading}>
          <h3>{plan().title}</h3>
          <span class={styles.badge} data-tone={stale().length > 0 ? 'warning' : undefined}>
            {stale().length > 0 ? 'Stale' : STATUS_LABELS[props.state.status]}
          </span>
          <CopyButton label="Copy as Markdown" text={planToMarkdown(plan(), props.state.done)} />
          <Show when={isWaiting() && writable()}>
            <IconButton
              size="small"
              icon={Pencil}
              label="Edit plan"
              onClick={() => setEdited(props.state.id)}
            />
            <ClosePlan id={props.state.id} />
          </Show>
        </div>
        <Markdown text={plan().summary} />
        <ol class={styles.steps}>
          <For each={plan().steps}>
            {(step, index) => (
              <li>
                <Tick done={props.state.done.has(index())} />
                <div>
                  <h4>
                    {index() + 1}. {step.title}
                  </h4>
                  <Markdown text={step.detail} />
                  <Paths paths={step.files} />
                </div>
              </li>
            )}
          </For>
        </ol>
        <Show when={plan().risks.length > 0}>
          <div class={styles.section}>
            <h4>Risks</h4>
            <ul>
              <For each={plan().risks}>
                {(risk) => (
                  <li>
                    <Markdown text={risk} />
                  </li>
                )}
              </For>
            </ul>
          </div>
        </Show>
        <Show when={plan().checks.length > 0}>
          <div class={styles.section}>
            <h4>Checks</h4>
            <Commands commands={plan().checks} />
          </div>
        </Show>
        <Show when={stale().length > 0}>
          <Notice tone="warning">
            Changed since this plan was written: {stale().join(', ')}. Ask for a revision, or build it as it
            is.
          </Notice>
        </Show>
        <Show when={isWaiting()}>
          <Actions state={props.state} />
        </Show>
      </Show>
    </div>
  )
}

function Actions(props: { state: PlanState }) {
  const { mode } = useApp()
  const chat = useChat()
  const [wish, setWish] = createSignal('')

  function revise(event: SubmitEvent) {
    event.preventDefault()
    const text = `Revise the plan: ${wish().trim()}`
    const context = [
      { kind: 'note' as const, label: 'The plan as it stands', text: planToMarkdown(props.state.plan) },
    ]
    // A request for a plan goes to Plan from Auto too, so that choice can stay.
    if (mode.choice() === 'auto') void attempt(() => chat.send({ text, context, mode: 'plan', routed: true }))
    else chat.switchAndSend({ text, context, mode: 'plan' })
  }

  return (
    <>
      <div class={styles.buttons}>
        <Button
          variant="primary"
          icon={Hammer}
          disabled={!chat.canSend()}
          onClick={() => chat.build(props.state)}
        >
          Build this plan
        </Button>
        <Slot of={(feature) => feature.planActions} with={{ state: props.state }} />
      </div>
      <small>Building approves changes to the files above, and the checks. Anything else asks first.</small>
      <form class={styles.buttons} onSubmit={revise}>
        <input
          aria-label="What should change?"
          placeholder="What should change?"
          onInput={(event) => setWish(event.currentTarget.value)}
        />
        <Button type="submit" disabled={!chat.canSend() || !wish().trim()}>
          Revise
        </Button>
      </form>
    </>
  )
}

export function Paths(props: { paths: readonly string[] }) {
  return (
    <div class={styles.paths}>
      <For each={props.paths}>
        {(path) => (
          <FileLink path={path}>
            <Exact text={path} />
          </FileLink>
        )}
      </For>
    </div>
  )
}

/** Also ends what building the plan had approved. */
export function ClosePlan(props: { id: string }) {
  const chat = useChat()
  const close = () => chat.conversation.append({ type: 'plan-closed', planId: props.id })
  return (
    <IconButton
      size="small"
      icon={X}
      label="Close plan"
      disabled={!chat.canSend()}
      onClick={() => void attempt(close)}
    />
  )
}
