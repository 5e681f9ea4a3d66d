import type { JSX } from '@solidjs/web'
import { Show, type ParentProps } from 'solid-js'
import { Virtualizer } from 'virtua/solid'
import { basename, dirname } from '../../fs/path'
import type { FileState } from '../../protocol/git'
import styles from './Changes.module.css'

/** Only the rows in view are drawn. The arrow keys move between them. */
export function RowList<Row>(props: { label: string; rows: Row[]; children: (row: Row) => JSX.Element }) {
  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!step) return
    event.preventDefault()
    const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-row]')]
    rows[rows.findIndex((row) => row.parentElement!.contains(document.activeElement)) + step]?.focus()
  }
  return (
    <div class={styles.list} role="group" aria-label={props.label} onKeyDown={onKeyDown}>
      <Virtualizer data={props.rows}>{props.children}</Virtualizer>
    </div>
  )
}

const LETTERS = { added: 'A', modified: 'M', deleted: 'D', conflicted: '!' }

/** Its children are its actions. */
export function FileRow(
  props: ParentProps<{
    path: string
    state: FileState | 'conflicted'
    isSelected: boolean
    onSelect(): void
  }>,
) {
  return (
    <div class={styles.row} data-selected={props.isSelected}>
      <button
        type="button"
        data-row
        title={props.path}
        aria-current={props.isSelected ? 'true' : 'false'}
        onClick={() => props.onSelect()}
      >
        <span class={styles.letter} data-state={props.state} role="img" aria-label={props.state}>
          {LETTERS[props.state]}
        </span>
        <span class="truncate">
          {basename(props.path)}{' '}
          <Show when={dirname(props.path)}>{(folder) => <small>{folder()}</small>}</Show>
        </span>
      </button>
      <span class={styles.rowActions}>{props.children}</span>
    </div>
  )
}
