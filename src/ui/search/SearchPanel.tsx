import CaseSensitive from '@lucide/solid/icons/case-sensitive'
import Regex from '@lucide/solid/icons/regex'
import WholeWord from '@lucide/solid/icons/whole-word'
import { createEffect, createSignal, createUniqueId, For, Match, Show, Switch } from 'solid-js'
import { Virtualizer, type VirtualizerHandle } from 'virtua/solid'
import { basename, dirname } from '../../fs/path'
import { messageOf, plural } from '../../fs/text'
import type { GrepLine, GrepResult } from '../../protocol/search'
import { FileIcon } from '../files/FileIcon'
import { IconButton } from '../kit/Button'
import { Empty } from '../kit/Empty'
import { Notice } from '../kit/Notice'
import { Pending } from '../kit/Spinner'
import { useProject } from '../project-context'
import styles from './Search.module.css'

const LIMIT = 2000
const PAUSE_MS = 80
/** How much of a line is shown before its match, so that the match is in view in a narrow panel. */
const LEAD = 14

const BLANK = { text: '', glob: '', matchCase: false, wholeWord: false, isRegex: false }

const TOGGLES = [
  { key: 'matchCase', label: 'Match case', icon: CaseSensitive },
  { key: 'wholeWord', label: 'Whole word', icon: WholeWord },
  { key: 'isRegex', label: 'Regular expression', icon: Regex },
] as const

export function SearchPanel(props: { shown: boolean }) {
  const project = useProject()
  const id = createUniqueId()
  let input!: HTMLInputElement
  let list: VirtualizerHandle | undefined
  const [form, setForm] = createSignal(BLANK)
  const change = (part: Partial<typeof BLANK>) => setForm((now) => ({ ...now, ...part }))
  const [outcome, setOutcome] = createSignal<{ result?: GrepResult; error?: string }>()
  const [cursor, setCursor] = createSignal(0)
  const result = () => outcome()?.result
  const error = () => outcome()?.error
  const lines = () => result()?.lines ?? []
  const current = () => Math.min(cursor(), lines().length - 1)

  createEffect(project.desk.viewRequest, (request) => {
    if (request?.view !== 'search') return
    input.focus()
    input.select()
  })

  /** Returns a function that cancels it. */
  function search({ text, glob, matchCase, wholeWord, isRegex }: typeof BLANK): () => void {
    const source = isRegex ? text : text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    const query = {
      pattern: wholeWord ? `(?<!\\w)(?:${source})(?!\\w)` : source,
      ignoreCase: !matchCase,
      glob: glob.trim() || undefined,
      limit: LIMIT,
    }
    const controller = new AbortController()
    const { signal } = controller
    const timer = setTimeout(() => {
      void project.search
        .grep(query, signal)
        .then(
          (found) => ({ result: found }),
          (failure) => ({ error: messageOf(failure) }),
        )
        .then((latest) => signal.aborted || setOutcome(latest))
    }, PAUSE_MS)
    return () => {
      clearTimeout(timer)
      controller.abort()
    }
  }
  createEffect(
    () => props.shown && { asked: form(), tree: project.tree() },
    (now) => {
      if (!now) return undefined
      return now.asked.text ? search(now.asked) : setOutcome()
    },
  )

  function open(index: number) {
    const line = lines()[index]
    setCursor(index)
    if (line) project.desk.openFile(line.path, line.line)
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key]
    if (step === undefined || event.isComposing || lines().length === 0) return
    event.preventDefault()
    if (step === 0) return open(current())
    const next = (current() + step + lines().length) % lines().length
    setCursor(next)
    list?.scrollToIndex(next, { align: 'nearest' })
  }

  const summary = ({ more }: GrepResult) =>
    `${more ? 'The first ' : ''}${plural(lines().length, 'line')} in ${plural(new Set(lines().map(({ path }) => path)).size, 'file')}`

  return (
    <>
      <div class={styles.form}>
        <input
          ref={input}
          type="search"
          aria-label="Search the project"
          aria-controls={lines().length > 0 ? id : undefined}
          aria-activedescendant={lines().length > 0 ? `${id}-${current()}` : undefined}
          placeholder="Search the project"
          spellcheck="false"
          autocapitalize="off"
          onInput={(event) => {
            change({ text: event.currentTarget.value })
            setCursor(0)
          }}
          onKeyDown={onKeyDown}
        />
        <input
          aria-label="Paths to include"
          placeholder="src/**/*.ts"
          spellcheck="false"
          autocapitalize="off"
          onInput={(event) => change({ glob: event.currentTarget.value })}
        />
        <For each={TOGGLES}>
          {({ key, label, icon }) => (
            <IconButton
              icon={icon}
              label={label}
              aria-pressed={form()[key] ? 'true' : 'false'}
              onClick={() => change({ [key]: !form()[key] })}
            />
          )}
        </For>
      </div>
      <Switch fallback={<Pending label="Searching…" />}>
        <Match when={!form().text}>
          <Empty title="Search every file">What .gitignore lists is skipped.</Empty>
        </Match>
        <Match when={error()}>
          <div class={styles.summary}>
            <Notice tone="danger">{error()}</Notice>
          </div>
        </Match>
        <Match when={result() && lines().length === 0}>
          <Empty title="No matches">Try fewer words, or loosen the options above.</Empty>
        </Match>
        <Match when={result()}>
          <small class={styles.summary} role="status">
            {summary(result()!)}
          </small>
          <div
            id={id}
            class={styles.results}
            role="listbox"
            aria-label="Matches"
            aria-activedescendant={`${id}-${current()}`}
            tabindex={0}
            onKeyDown={onKeyDown}
          >
            <Virtualizer ref={list} data={lines()} keepMounted={[current()]}>
              {(line, index) => (
                <div
                  id={`${id}-${index()}`}
                  role="option"
                  aria-selected={index() === current() ? 'true' : 'false'}
                  onClick={() => open(index())}
                >
                  <Show
                    when={lines()[index() - 1]?.path !== line.path}
                    fallback={<span class="visually-hidden">{line.path}</span>}
                  >
                    <div class={styles.file} title={line.path}>
                      <FileIcon path={line.path} />
                      <strong class="truncate">{basename(line.path)}</strong>
                      <small class="truncate">{dirname(line.path)}</small>
                    </div>
                  </Show>
                  <MatchingLine line={line} />
                </div>
              )}
            </Virtualizer>
          </div>
        </Match>
      </Switch>
    </>
  )
}

function MatchingLine(props: { line: GrepLine }) {
  const { text, line, match = { start: 0, end: 0 } } = props.line
  const before = text.slice(0, match.start).trimStart()
  return (
    <div class={styles.line}>
      <small>{line}</small>
      <span class="truncate">
        {before.length > LEAD ? `…${before.slice(-LEAD)}` : before}
        <mark>{text.slice(match.start, match.end)}</mark>
        {text.slice(match.end)}
      </span>
    </div>
  )
}
