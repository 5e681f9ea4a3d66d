import ArrowDown from '@lucide/solid/icons/arrow-down'
import ArrowUp from '@lucide/solid/icons/arrow-up'
import Plus from '@lucide/solid/icons/plus'
import Trash from '@lucide/solid/icons/trash'
import { createSignal, createStore, For, onSettled, Show, snapshot, untrack } from 'solid-js'
import type { Plan, PlanState } from '../../../chat/plan'
import { workingPath } from '../../../fs/path'
import { messageOf } from '../../../fs/text'
import { Button, IconButton } from '../../kit/Button'
import { Field } from '../../kit/Field'
import { Notice } from '../../kit/Notice'
import { useChat } from '../chat-context'
import styles from './cards.module.css'

export function PlanEditor(props: { state: PlanState; onClose(): void }) {
  const { conversation } = useChat()
  // A copy of the plan as it stood when editing began.
  const [plan, setPlan] = createStore(structuredClone(untrack(() => props.state.plan)))
  const [failure, setFailure] = createSignal<string>()
  let title!: HTMLInputElement
  onSettled(() => title.focus())

  const change = (part: Partial<Plan>) => setPlan((draft) => void Object.assign(draft, part))
  const changeStep = (index: number, part: Partial<Plan['steps'][number]>) =>
    setPlan(({ steps }) => void Object.assign(steps[index]!, part))

  function move(from: number, to: number, button: HTMLElement) {
    setPlan(({ steps }) => void steps.splice(to, 0, ...steps.splice(from, 1)))
    onSettled(() => button.focus())
  }

  async function keep() {
    try {
      const edited = structuredClone(snapshot(plan))
      for (const step of edited.steps) step.files = step.files.map(workingPath)
      await conversation.append({ type: 'plan-edited', planId: props.state.id, plan: edited })
      props.onClose()
    } catch (error) {
      setFailure(messageOf(error))
    }
  }

  return (
    <form
      class={styles.editor}
      onSubmit={(event) => {
        event.preventDefault()
        void keep()
      }}
    >
      <Field label="Title">
        <input
          ref={title}
          required
          value={plan.title}
          onInput={(event) => change({ title: event.currentTarget.value })}
        />
      </Field>
      <Field label="Summary">
        <textarea value={plan.summary} onInput={(event) => change({ summary: event.currentTarget.value })} />
      </Field>
      <For each={plan.steps}>
        {(step, index) => (
          <fieldset aria-label={`Step ${index() + 1}`}>
            <div class={styles.buttons}>
              <input
                aria-label="Step title"
                placeholder="What this step does"
                required
                value={step.title}
                onInput={(event) => changeStep(index(), { title: event.currentTarget.value })}
              />
              <IconButton
                size="small"
                icon={ArrowUp}
                label="Move up"
                disabled={index() === 0}
                onClick={(event) => move(index(), index() - 1, event.currentTarget)}
              />
              <IconButton
                size="small"
                icon={ArrowDown}
                label="Move down"
                disabled={index() === plan.steps.length - 1}
                onClick={(event) => move(index(), index() + 1, event.currentTarget)}
              />
              <IconButton
                size="small"
                icon={Trash}
                label="Drop step"
                disabled={plan.steps.length === 1}
                onClick={() => setPlan(({ steps }) => void steps.splice(index(), 1))}
              />
            </div>
            <Field label="Detail">
              <textarea
                value={step.detail}
                onInput={(event) => changeStep(index(), { detail: event.currentTarget.value })}
              />
            </Field>
            <Lines
              label="Paths, one a line"
              lines={step.files}
              onChange={(files) => changeStep(index(), { files })}
            />
          </fieldset>
        )}
      </For>
      <Button
        variant="ghost"
        icon={Plus}
        onClick={() => setPlan(({ steps }) => void steps.push({ title: '', detail: '', files: [] }))}
      >
        Add step
      </Button>
      <Lines label="Risks, one a line" lines={plan.risks} onChange={(risks) => change({ risks })} />
      <Lines
        label="Checks, one command a line"
        lines={plan.checks}
        onChange={(checks) => change({ checks })}
      />
      <Show when={failure()}>
        <Notice tone="danger">{failure()}</Notice>
      </Show>
      <div class={styles.buttons}>
        <Button type="submit" variant="primary">
          Keep edits
        </Button>
        <Button onClick={() => props.onClose()}>Cancel</Button>
      </div>
    </form>
  )
}

/** The box keeps its own text, so that a blank line being typed is not tidied away. */
function Lines(props: { label: string; lines: string[]; onChange(lines: string[]): void }) {
  const parse = (text: string) => text.split('\n').flatMap((line) => line.trim() || [])
  return (
    <Field label={props.label}>
      <textarea
        spellcheck="false"
        defaultValue={props.lines.join('\n')}
        onInput={(event) => props.onChange(parse(event.currentTarget.value))}
      />
    </Field>
  )
}
