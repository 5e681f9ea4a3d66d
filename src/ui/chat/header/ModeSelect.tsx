import ChevronDown from '@lucide/solid/icons/chevron-down'
import { createDeferred, createSignal, createUniqueId, For, onSettled, Show, untrack } from 'solid-js'
import { choiceLabel, choiceSummary } from '../../../chat/view'
import { plural } from '../../../fs/text'
import { MODE_NAMES, type ModeChoice } from '../../../modes/table'
import { useApp } from '../../app-context'
import { listen } from '../../kit/listen'
import { attempt } from '../../kit/toast'
import { useProject } from '../../project-context'
import { useChat } from '../chat-context'
import { modeColour, ModeLabel } from '../ModeLabel'
import styles from './Header.module.css'

const CHOICES: ModeChoice[] = ['auto', ...MODE_NAMES]

const after = (choice: ModeChoice, steps: number): ModeChoice =>
  CHOICES.at((CHOICES.indexOf(choice) + steps) % CHOICES.length)!

export function ModeSelect() {
  const { mode } = useApp()
  const chat = useChat()
  const id = createUniqueId()
  const [isOpen, setOpen] = createSignal(false)
  let button!: HTMLButtonElement

  function cycle(event: KeyboardEvent) {
    if (event.key !== '.' || !(event.ctrlKey || event.metaKey) || event.altKey || event.repeat) return
    event.preventDefault()
    mode.choose(after(mode.choice(), 1))
  }
  listen('keydown', cycle)

  function close(choice?: ModeChoice) {
    if (choice && choice !== mode.choice()) mode.choose(choice)
    button.focus()
    setOpen(false)
  }

  return (
    <div
      onFocusOut={(event) =>
        event.currentTarget.contains(event.relatedTarget as Node | null) || setOpen(false)
      }
    >
      <button
        ref={button}
        type="button"
        class={styles.mode}
        style={modeColour(chat.guess() ?? mode.choice())}
        role="combobox"
        aria-label="Mode"
        aria-controls={isOpen() && id}
        aria-haspopup="listbox"
        aria-expanded={isOpen() ? 'true' : 'false'}
        aria-keyshortcuts="Control+. Meta+."
        onClick={() => setOpen(!isOpen())}
        onKeyDown={(event) => event.key === 'ArrowDown' && setOpen(true)}
      >
        <span>
          <ModeLabel choice={chat.guess() ?? mode.choice()} routed={chat.guess() !== undefined} />
        </span>
        <ChevronDown />
      </button>
      <Show when={isOpen()}>
        <Options id={id} chosen={mode.choice()} onClose={close} />
      </Show>
    </div>
  )
}

function Options(props: { id: string; chosen: ModeChoice; onClose(choice?: ModeChoice): void }) {
  const { chats } = useProject()
  const [active, setActive] = createSignal(() => props.chosen)
  const catalogue = createDeferred(() => attempt(() => untrack(chats.catalogue)), { loadingValue: undefined })
  let list!: HTMLDivElement
  onSettled(() => list.focus())

  function onKeyDown(event: KeyboardEvent) {
    const fromActive = CHOICES.map((_, steps) => after(active(), steps + 1))
    const moves = {
      ArrowDown: fromActive[0],
      ArrowUp: after(active(), -1),
      Home: CHOICES[0],
      End: CHOICES.at(-1),
    }
    const next =
      moves[event.key as keyof typeof moves] ??
      fromActive.find((it) => choiceLabel(it)[0] === event.key.toUpperCase())
    if (next) setActive(next)
    else if (event.key === 'Enter' || event.key === ' ') props.onClose(active())
    else if (event.key === 'Escape') props.onClose()
    else return
    event.preventDefault()
  }

  return (
    <div class={styles.options} tabindex={-1}>
      <div
        ref={list}
        id={props.id}
        role="listbox"
        aria-label="What the agent may do"
        aria-activedescendant={`${props.id}-${active()}`}
        tabindex={0}
        onKeyDown={onKeyDown}
      >
        <For each={CHOICES}>
          {(choice) => (
            <div
              id={`${props.id}-${choice}`}
              role="option"
              aria-selected={choice === props.chosen ? 'true' : 'false'}
              data-active={choice === active()}
              style={modeColour(choice)}
              onPointerMove={() => setActive(choice)}
              onClick={() => props.onClose(choice)}
            >
              <ModeLabel choice={choice} />
              <small>{choice !== 'auto' && catalogue() && plural(catalogue()![choice].length, 'tool')}</small>
              <small>{choiceSummary(choice)}</small>
            </div>
          )}
        </For>
      </div>
      <small>
        <kbd>Ctrl</kbd> or <kbd>⌘</kbd> with <kbd>.</kbd> goes to the next one
      </small>
    </div>
  )
}
