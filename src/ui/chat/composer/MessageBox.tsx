import { createMemo, createSignal, createUniqueId, For, Show } from 'solid-js'
import { inSlices } from '../../kit/slices'
import { useProject } from '../../project-context'
import { completions, type Completion } from './completion'
import styles from './Composer.module.css'
import type { SlashCommand } from './slash'

/** The text box, with completion for commands and paths. Enter submits, and Shift with Enter breaks the line. */
export function MessageBox(props: {
  ref(box: HTMLTextAreaElement): void
  text: string
  placeholder: string
  commands: readonly SlashCommand[]
  onInput(text: string): void
  onSubmit(): void
}) {
  const project = useProject()
  const id = createUniqueId()
  // Where the user last typed. Anything else that moves the caret ends the completion.
  const [caret, setCaret] = createSignal<number>()
  const [active, setActive] = createSignal(0)
  const search = createMemo(() =>
    inSlices(completions(props.text.slice(0, caret() ?? 0), props.commands, project.tree())),
  )
  const offered = createMemo<Completion[]>((before = []) => search().result() ?? before)
  let box!: HTMLTextAreaElement

  function accept(completion: Completion) {
    box.setRangeText(completion.insert, completion.from, caret()!, 'end')
    onInput()
  }

  function onInput() {
    props.onInput(box.value)
    setCaret(box.selectionStart)
    setActive(0)
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing) return
    // Until the search is done, what is on offer is for an earlier text.
    if (!search().result() && /^(Enter|Tab)$/.test(event.key) && !event.shiftKey) {
      event.preventDefault()
      return search().whenDone(() => onKeyDown(event))
    }
    const completion = offered()[active()]
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    const isEnter = event.key === 'Enter' && !event.shiftKey
    if (completion && step) {
      const next = (active() + step + offered().length) % offered().length
      setActive(next)
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: 'nearest' })
    } else if (completion && ((event.key === 'Tab' && !event.shiftKey) || (isEnter && !completion.runs))) {
      accept(completion)
    } else if (isEnter) {
      props.onSubmit()
    } else {
      if (/^(Escape|Arrow|Home|End|Page)/.test(event.key)) setCaret()
      return
    }
    event.preventDefault()
  }

  return (
    <>
      <Show when={offered().length > 0}>
        <div
          id={id}
          class={styles.completions}
          role="listbox"
          aria-label="Suggestions"
          tabindex={0}
          onMouseDown={(event) => event.preventDefault()}
        >
          <For each={offered()} keyed={false}>
            {(completion, index) => (
              <div
                id={`${id}-${index}`}
                role="option"
                aria-selected={index === active() ? 'true' : 'false'}
                onPointerMove={() => setActive(index)}
                onClick={() => accept(completion())}
              >
                <span>{completion().label}</span>
                <small class="truncate">{completion().detail}</small>
              </div>
            )}
          </For>
        </div>
      </Show>
      <textarea
        ref={(element) => props.ref((box = element))}
        class={styles.box}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={offered().length > 0 ? id : undefined}
        aria-activedescendant={offered().length > 0 ? `${id}-${active()}` : undefined}
        rows={2}
        placeholder={props.placeholder}
        value={props.text}
        onInput={onInput}
        onKeyDown={onKeyDown}
        onFocus={() => project.chats.warmUp()}
        onPointerDown={() => setCaret()}
        onBlur={() => setCaret()}
      />
    </>
  )
}
