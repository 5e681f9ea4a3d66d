import ArrowDown from 'lucide-solid/icons/arrow-down'
import ArrowUp from 'lucide-solid/icons/arrow-up'
import Plus from 'lucide-solid/icons/plus'
import Trash from 'lucide-solid/icons/trash'
import { createSignal, For, onMount, Show } from 'solid-js'
import { createStore, unwrap } from 'solid-js/store'
import type { PlanState } from '../../../chat/plan'
import { workingPath } from '../../../fs/path'
import { messageOf } from '../../../fs/text'
import { Button, IconButton } from '../../kit/Button'
import { Field } from '../../kit/Field'
import { Notice } from '../../kit/Notice'
import { useChat } from '../chat-context'
import styles from './cards.module.css'

export function PlanEditor(props: { state: PlanState; onClose(): void }) {
  const { conversation } = useChat()
  const [plan, setPlan] = createStore(structuredClone(props.state.plan))
  const [failure, setFailure] = createSignal<string>()
  let title!: HTMLInputElement
  onMount(() => title.focus())

  function move(from: number, to: number, button: HTMLElement) {
    setPlan('steps', (steps) => steps.toSpliced(from, 1).toSpliced(to, 0, steps[from]!))
    queueMicrotask(() => button.focus())
  }

  async function keep() {
    try {
      const edited = structuredClone(unwrap(plan))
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
          onInput={(event) => setPlan('title', event.currentTarget.value)}
        />
      </Field>
      <Field label="Summary">
        <textarea value={plan.summary} onInput={(event) => setPlan('summary', event.currentTarget.value)} />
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
                onInput={(event) => setPlan('steps', index(), 'title', event.currentTarget.value)}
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
                onClick={() => setPlan('steps', (steps) => steps.toSpliced(index(), 1))}
              />
            </div>
            <Field label="Detail">
              <textarea
                value={step.detail}
                onInput={(event) => setPlan('steps', index(), 'detail', event.currentTarget.value)}
              />
            </Field>
            <Lines
              label="Paths, one a line"
              lines={step.files}
              onChange={(files) => setPlan('steps', index(), 'files', files)}
            />
          </fieldset>
        )}
      </For>
      <Button
        variant="ghost"
        icon={Plus}
        onClick={() => setPlan('steps', plan.steps.length, { title: '', detail: '', files: [] })}
      >
        Add step
      </Button>
      <Lines label="Risks, one a line" lines={plan.risks} onChange={(risks) => setPlan('risks', risks)} />
      <Lines
        label="Checks, one command a line"
        lines={plan.checks}
        onChange={(checks) => setPlan('checks', checks)}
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
  const initial = props.lines.join('\n')
  const parse = (text: string) => text.split('\n').flatMap((line) => line.trim() || [])
  return (
    <Field label={props.label}>
      <textarea
        spellcheck={false}
        value={initial}
        onInput={(event) => props.onChange(parse(event.currentTarget.value))}
      />
    </Field>
  )
}
