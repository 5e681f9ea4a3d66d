import fuzzysort, { type Result } from 'fuzzysort'
import Search from '@lucide/solid/icons/search'
import { createEffect, createMemo, createSignal, createUniqueId, flush, For, Show, untrack } from 'solid-js'
import { FileIcon } from '../files/FileIcon'
import { findPaths, listPaths } from '../files/find-paths'
import { Modal } from '../kit/Dialog'
import { inSlices, type Work } from '../kit/slices'
import { attempt } from '../kit/toast'
import { allCommands, type Bench } from './commands'
import { Keys } from './Keys'
import styles from './Palette.module.css'

interface Choice {
  text: string
  match?: Result
  path?: string
  shortcut?: string
  run(): unknown
}

const SHOWN = 60

/** Finds a file, or after `>` a command. A file's name may end in `:line`. */
export function Palette(props: { bench: Bench; start: string }) {
  // Not followed, so that the choices stay still while the agent writes.
  const { project, files, showOverlay, commands, tree } = untrack(() => ({
    ...props.bench,
    commands: allCommands(props.bench),
    tree: props.bench.project.tree(),
  }))
  const id = createUniqueId()
  const [query, setQuery] = createSignal(() => props.start)
  const [cursor, setCursor] = createSignal(0)
  const isForCommands = createMemo(() => query().startsWith('>'))

  function findCommands(text: string): Choice[] {
    const found = text
      ? fuzzysort
          .go(text, commands, { key: 'title', limit: SHOWN, threshold: 0 })
          .map((match) => ({ ...match.obj, match }))
      : commands
    return found.map((command) => ({ ...command, text: command.title, run: () => command.run('') }))
  }

  function* findFiles(written: string): Work<Choice[]> {
    const [, text = '', line] = /^(.*?)(?::(\d*)(?::\d*)?)?$/.exec(written) ?? []
    const choice = (path: string) => ({
      text: path,
      path,
      run: () => project.desk.openFile(path, Number(line) || undefined),
    })
    const paths = (yield* listPaths(tree)).files
    if (text)
      return (yield* findPaths(text, [paths], SHOWN)).map((match) => ({ ...choice(match.target), match }))
    const first = [files.active() ?? [], files.paths(), paths.slice(0, SHOWN)].flat()
    return [...new Set(first)].map(choice)
  }

  function* find(written: string): Work<Choice[]> {
    return written.startsWith('>') ? findCommands(written.slice(1).trim()) : yield* findFiles(written.trim())
  }

  const search = createMemo(() => inSlices(find(query())))
  const choices = createMemo<Choice[]>((before = []) => search().result() ?? before)
  createEffect(
    () => choices()[cursor()] && `${id}-${cursor()}`,
    (option) => {
      if (option) document.getElementById(option)?.scrollIntoView({ block: 'nearest' })
    },
  )

  function choose(choice: Choice | undefined) {
    if (!choice) return
    // The modal must have gone, and handed the focus back, before the choice acts.
    flush(() => showOverlay(undefined))
    void attempt(choice.run)
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key]
    if (step === undefined || event.isComposing) return
    event.preventDefault()
    if (step === 0) search().whenDone(() => choose(choices()[cursor()]))
    else setCursor((cursor() + step + choices().length) % choices().length || 0)
  }

  return (
    <Modal label="Command palette" class={styles.palette} onClose={() => showOverlay(undefined)}>
      <div class={styles.query}>
        <Search />
        <input
          role="combobox"
          aria-label="File or command"
          aria-expanded="true"
          aria-controls={id}
          aria-activedescendant={choices().length > 0 ? `${id}-${cursor()}` : undefined}
          placeholder="Go to a file, or type > for commands"
          value={query()}
          autofocus
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          onInput={(event) => {
            setCursor(0)
            setQuery(event.currentTarget.value)
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div id={id} class={styles.choices} role="listbox" aria-label="Results" hidden={choices().length === 0}>
        <For each={choices()} keyed={false}>
          {(choice, index) => (
            <div
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === cursor() ? 'true' : 'false'}
              onPointerMove={() => setCursor(index)}
              onClick={() => choose(choice())}
            >
              <Show when={choice().path}>{(path) => <FileIcon path={path()} />}</Show>
              <span class="truncate">
                {choice().match?.highlight((part) => <b>{part}</b>) ?? choice().text}
              </span>
              <Show when={choice().shortcut}>{(shortcut) => <Keys shortcut={shortcut()} />}</Show>
            </div>
          )}
        </For>
      </div>
      <Show when={search().result()?.length === 0}>
        <p class={styles.nothing} role="status">
          {isForCommands()
            ? 'No command has that name. Delete the > to look for a file.'
            : 'No file has that name. Start with > to look for a command.'}
        </p>
      </Show>
    </Modal>
  )
}
