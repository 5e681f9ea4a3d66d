import ChevronRight from '@lucide/solid/icons/chevron-right'
import { createEffect, createMemo, createSignal, createUniqueId, Show, untrack } from 'solid-js'
import { Virtualizer, type VirtualizerHandle } from 'virtua/solid'
import { basename, dirname, isWithin, joinPath } from '../../fs/path'
import type { OpenFiles } from '../editor/open-files'
import { MenuPopup, type MenuItem } from '../kit/Menu'
import { attempt } from '../kit/toast'
import { useProject } from '../project-context'
import type { Explorer } from './explorer'
import { FileIcon } from './FileIcon'
import styles from './Files.module.css'
import { carriesFiles, droppedEntries, fromEntries } from './picked'
import { createRowLister, type Row } from './rows'

const ROW_HEIGHT = 26
const TYPE_AHEAD_MS = 700
const DRAGGED_PATH = 'application/x-latch-path'

/** Where something that is aimed at this row goes. */
export const folderOf = (row: Pick<Row, 'path' | 'isFolder'> | undefined): string =>
  row?.isFolder ? row.path : dirname(row?.path ?? '')

/** The focus stays on the tree itself, since a row that scrolls away is no longer in the page. */
export function FileTree(props: {
  explorer: Explorer
  files: OpenFiles
  menuFor(row: Row | undefined): MenuItem[]
}) {
  const project = useProject()
  const { explorer, files } = props
  const id = createUniqueId()
  let list: VirtualizerHandle | undefined
  const listRows = createRowLister()
  const rows = createMemo(() => listRows(project.tree(), explorer.expanded()))
  /** A row's place changes within the same object, so whatever shows it must follow the list. */
  function tracked(row: Row): Row {
    rows()
    return row
  }
  const found = createMemo(() => rows().findIndex(({ path }) => path === explorer.cursor()))
  // When the cursor's row is deleted, the one that takes its place is next.
  const index = createMemo<number>((last = 0) => (found() < 0 ? Math.min(last, rows().length - 1) : found()))
  const current = createMemo(() => rows()[Math.max(0, index())])
  const [menu, setMenu] = createSignal<{ row: Row | undefined; x: number; y: number }>()
  const [dropFolder, setDropFolder] = createSignal<string>()

  const shownCursor = createMemo(() => (found() < 0 ? undefined : explorer.cursor()))
  createEffect(shownCursor, (path) => {
    if (path) list?.scrollToIndex(untrack(index), { align: 'nearest' })
  })

  const rowAt = (event: Event) => {
    const path = (event.target as Element).closest<HTMLElement>('[data-path]')?.dataset.path
    return path === undefined ? undefined : rows().find((row) => row.path === path)
  }
  const moveTo = (to: number) =>
    explorer.setCursor(rows()[Math.max(0, Math.min(to, rows().length - 1))]?.path)

  function activate(row: Row, focus: boolean) {
    explorer.setCursor(row.path)
    if (row.isFolder) return explorer.toggle(row.path)
    files.open(row.path, { focus })
    project.desk.reveal('editor')
  }

  let typed = { text: '', at: 0 }
  function typeAhead({ key, timeStamp }: KeyboardEvent) {
    const text = (timeStamp - typed.at < TYPE_AHEAD_MS ? typed.text : '') + key.toLowerCase()
    typed = { text, at: timeStamp }
    const fits = (row: Row) => row.name.toLowerCase().startsWith(text)
    const from = index() + (text.length === 1 ? 1 : 0)
    const match = rows().slice(from).find(fits) ?? rows().find(fits)
    if (match) explorer.setCursor(match.path)
  }

  function keyAction(event: KeyboardEvent, row: Row): (() => unknown) | undefined {
    const isOpen = row.isFolder && explorer.expanded().has(row.path)
    const page = Math.floor((list?.viewportSize ?? 0) / ROW_HEIGHT)
    const remove = () => project.writable() && explorer.remove(row.path)
    if (event.ctrlKey || event.altKey || event.metaKey) return event.key === 'Backspace' ? remove : undefined
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => moveTo(index() + 1),
      ArrowUp: () => moveTo(index() - 1),
      PageDown: () => moveTo(index() + page),
      PageUp: () => moveTo(index() - page),
      Home: () => moveTo(0),
      End: () => moveTo(Infinity),
      ArrowRight: () => (isOpen ? moveTo(index() + 1) : row.isFolder && explorer.toggle(row.path)),
      ArrowLeft: () =>
        isOpen ? explorer.toggle(row.path) : explorer.setCursor(dirname(row.path) || row.path),
      Enter: () => activate(row, true),
      ' ': () => activate(row, false),
      F2: () => project.writable() && explorer.rename(row.path),
      Delete: remove,
    }
    return actions[event.key] ?? (event.key.length === 1 ? () => typeAhead(event) : undefined)
  }

  function onDrop(event: DragEvent) {
    event.preventDefault()
    const folder = folderOf(rowAt(event))
    const [path, entries] = [event.dataTransfer?.getData(DRAGGED_PATH), droppedEntries(event)]
    setDropFolder()
    void attempt(async () => {
      if (!path) await explorer.upload(folder, await fromEntries(entries))
      else if (path !== folder) await explorer.move(path, joinPath(folder, basename(path)))
    })
  }

  return (
    <>
      <div
        class={styles.tree}
        role="tree"
        aria-label="Files"
        tabindex={0}
        aria-activedescendant={current() && id}
        data-dropping={dropFolder() === ''}
        onKeyDown={(event) => {
          const action = current() && keyAction(event, current()!)
          if (!action) return
          event.preventDefault()
          void attempt(action)
        }}
        onContextMenu={(event) => {
          event.preventDefault()
          const box = document.getElementById(id)?.getBoundingClientRect()
          const byKeyboard = event.button < 0 && event.target === event.currentTarget
          if (byKeyboard && box) return setMenu({ row: current(), x: box.left + 40, y: box.bottom })
          const row = rowAt(event)
          if (row) explorer.setCursor(row.path)
          const open = () => setMenu({ row, x: event.clientX, y: event.clientY })
          // Where the event comes with the press, the release would close the menu at once.
          if (event.buttons === 0) open()
          else addEventListener('pointerup', () => setTimeout(open), { once: true })
        }}
        onDragOver={(event) => {
          if (!project.writable()) return
          if (!carriesFiles(event) && !event.dataTransfer?.types.includes(DRAGGED_PATH)) return
          event.preventDefault()
          setDropFolder(folderOf(rowAt(event)))
        }}
        onDragLeave={() => setDropFolder()}
        onDrop={onDrop}
      >
        <Virtualizer
          ref={list}
          data={rows()}
          itemSize={ROW_HEIGHT}
          keepMounted={current() ? [Math.max(0, index())] : []}
        >
          {(row) => (
            <div
              id={row.path === current()?.path ? id : undefined}
              class={styles.row}
              style={{ '--level': row.level }}
              role="treeitem"
              title={row.path}
              draggable={project.writable() ? 'true' : 'false'}
              aria-level={row.level}
              aria-posinset={tracked(row).position}
              aria-setsize={tracked(row).siblings}
              aria-expanded={
                row.isFolder ? (explorer.expanded().has(row.path) ? 'true' : 'false') : undefined
              }
              aria-selected={row.path === files.active() ? 'true' : 'false'}
              data-path={row.path}
              data-dropping={Boolean(dropFolder()) && isWithin(row.path, dropFolder()!)}
              onClick={(event) => activate(row, event.detail > 1)}
              onDragStart={(event) => event.dataTransfer?.setData(DRAGGED_PATH, row.path)}
            >
              {row.isFolder ? <ChevronRight /> : <FileIcon path={row.path} />}
              <span class="truncate">{row.name}</span>
            </div>
          )}
        </Virtualizer>
      </div>
      <Show when={menu()} keyed>
        {(at) => (
          <MenuPopup label="File actions" items={props.menuFor(at.row)} at={at} onClose={() => setMenu()} />
        )}
      </Show>
    </>
  )
}
