import Pencil from '@lucide/solid/icons/pencil'
import Plus from '@lucide/solid/icons/plus'
import Trash from '@lucide/solid/icons/trash'
import { createSignal, For, onSettled, Show } from 'solid-js'
import {
  deleteMemory,
  isCore,
  memoriesIn,
  MEMORY_LIMITS,
  saveMemory,
  titleKey,
  twinOf,
  type Memory,
} from '../../protocol/memory'
import cards from '../chat/cards/cards.module.css'
import { Button, IconButton } from '../kit/Button'
import { confirm } from '../kit/confirm'
import { Checkbox, Field, Row, Stack } from '../kit/Field'
import { Form } from '../kit/Form'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import styles from './Memory.module.css'

const BLANK: Memory = { title: '', text: '', shared: false }

export default function MemorySettings() {
  const { settings } = useProject()
  const [edited, setEdited] = createSignal<Memory>()

  async function remove(memory: Memory) {
    const message = `“${memory.title}” will be gone for good.`
    if (await confirm({ title: 'Delete this memory?', message, action: 'Delete', danger: true }))
      await deleteMemory(settings, memory)
  }

  const list = () => (
    <Stack>
      <p>
        What the agent knows in every chat. All modes read it; only Prepare, Build and Agent can change it.
      </p>
      <div>
        <For
          each={memoriesIn(settings)}
          keyed={false}
          fallback={<small>Nothing yet. Add a memory, or tell the agent to remember something.</small>}
        >
          {(memory) => (
            <div class={cards.card} role="group" aria-label={memory().title}>
              <div class={cards.heading}>
                <h4 class="truncate">{memory().title}</h4>
                <span class={cards.badge}>{isCore(memory()) ? 'Core' : 'Note'}</span>
                <span class={cards.badge}>{memory().shared ? 'All projects' : 'This project'}</span>
                <IconButton icon={Pencil} label="Edit memory" onClick={() => setEdited(memory())} />
                <IconButton
                  icon={Trash}
                  label="Delete memory"
                  onClick={() => void attempt(() => remove(memory()))}
                />
              </div>
              <p class={styles.text}>
                {isCore(memory()) ? memory().text : `${memory().text.slice(0, MEMORY_LIMITS.core)}…`}
              </p>
            </div>
          )}
        </For>
      </div>
      <Row>
        <Button icon={Plus} onClick={() => setEdited(BLANK)}>
          Add memory
        </Button>
      </Row>
    </Stack>
  )

  return (
    <Show when={edited()} keyed fallback={list()}>
      {(memory) => <MemoryForm original={memory} onDone={() => setEdited()} />}
    </Show>
  )
}

function MemoryForm(props: { original: Memory; onDone(): void }) {
  const { settings } = useProject()
  const [draft, setDraft] = createSignal(() => props.original)
  const change = (part: Partial<Memory>) => setDraft((held) => ({ ...held, ...part }))
  let title!: HTMLInputElement
  onSettled(() => title.focus())

  async function save() {
    const { original } = props
    const isMoved = titleKey(draft().title) !== titleKey(original.title) || draft().shared !== original.shared
    if (isMoved && twinOf(settings, draft()))
      throw new Error('Another memory has that title. Choose a new one.')
    await saveMemory(settings, draft())
    if (isMoved && twinOf(settings, original)) await deleteMemory(settings, original)
    props.onDone()
  }

  return (
    <Form submit={save}>
      <Field label="Title">
        <input
          ref={title}
          required
          value={draft().title}
          onInput={(event) => change({ title: event.currentTarget.value })}
        />
      </Field>
      <Field
        label="Text"
        hint={
          isCore(draft())
            ? `Up to ${MEMORY_LIMITS.core} characters it is a core memory, which goes with every chat.`
            : 'This is a note. The agent sees its title, and reads the rest when it needs to.'
        }
      >
        <textarea
          required
          rows={8}
          value={draft().text}
          onInput={(event) => change({ text: event.currentTarget.value })}
        />
      </Field>
      <Checkbox label="For all projects" checked={draft().shared} onChange={(shared) => change({ shared })} />
      <Row>
        <Button type="submit" variant="primary">
          Keep memory
        </Button>
        <Button onClick={() => props.onDone()}>Cancel</Button>
      </Row>
    </Form>
  )
}
