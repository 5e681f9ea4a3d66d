import ArrowDown from '@lucide/solid/icons/arrow-down'
import { createEffect, createMemo, createSignal, flush, For, onSettled, Show, untrack } from 'solid-js'
import type { Row } from '../../../chat/view'
import { useApp } from '../../app-context'
import { Button } from '../../kit/Button'
import { Empty } from '../../kit/Empty'
import { useChat } from '../chat-context'
import { MODE_ICONS } from '../ModeLabel'
import { CallCard } from './CallCard'
import { Live } from './Live'
import styles from './Log.module.css'
import { Marker, Message, Reply } from './Messages'
import { Receipt } from './Receipt'

/** Rows are built this many at a time, which keeps each task short. */
const PAGE = 24
/** While the log follows its end, the oldest row goes for each new one past this. */
const MAX_ROWS = 80
const PINNED_WITHIN_PX = 8

/** The rows that are built, of the `total` that there are. `to` is set while they are away from the end. */
interface RowWindow {
  from: number
  to?: number
  total: number
}

const lastPageOf = (total: number): RowWindow => ({ from: Math.max(0, total - PAGE), total })

/**
 * Shows a window of the rows, so that a long chat costs what a short one does. The scroller is laid out
 * from the bottom up: the browser keeps it at the end until the user scrolls, with no measuring.
 */
export function Log() {
  const chat = useChat()
  const count = createMemo(() => chat.rows().length)
  const [isPinned, setPinned] = createSignal(true)
  const [rowWindow, setRowWindow] = createSignal<RowWindow>((last) => {
    const total = count()
    if (!last || total < last.total || total > last.total + MAX_ROWS) return lastPageOf(total)
    // Only a new row pushes an old one out. Scrolling to the end does not.
    const follows = last.to === undefined && untrack(isPinned)
    return { ...last, total, from: follows ? Math.max(last.from, total - MAX_ROWS) : last.from }
  })
  const from = createMemo(() => rowWindow().from)
  const to = createMemo(() => rowWindow().to)
  const [found, setFound] = createSignal<Row>()
  const shown = createMemo(() => chat.rows().slice(from(), to()))
  let scroller!: HTMLDivElement

  function showRows(start: number, end = Infinity) {
    setRowWindow(({ total }) => ({ from: Math.max(0, start), to: end < total ? end : undefined, total }))
  }

  function showEnd() {
    if (to() !== undefined || count() - from() > MAX_ROWS) showRows(count() - PAGE)
    setFound()
    setPinned(true)
    scroller.scrollTop = 0
  }

  function showRow(row: number) {
    if (row < from() || row >= (to() ?? count())) {
      const start = Math.max(0, row - PAGE / 2)
      showRows(start, start + PAGE)
    }
    setFound(chat.rows()[row])
    onSettled(() => {
      scroller.querySelector('[data-found]')?.scrollIntoView({ block: 'start' })
    })
  }

  const showEarlier = () => showRows(from() - PAGE, to())

  function showLater() {
    const { scrollHeight, scrollTop } = scroller
    flush(() => showRows(from(), to()! + PAGE))
    // The position counts from the bottom, which has just moved.
    scroller.scrollTop = scrollTop - (scroller.scrollHeight - scrollHeight)
  }

  /** Loads earlier rows for as long as it is near the screen. */
  function ShowEarlier() {
    let button!: HTMLButtonElement
    // A new observer reports again, though the button has not left the screen.
    createEffect(from, () => {
      const near = new IntersectionObserver((seen) => seen.at(-1)!.isIntersecting && showEarlier(), {
        root: scroller,
        rootMargin: '200px',
      })
      near.observe(button)
      return () => near.disconnect()
    })
    return (
      <Button ref={button} size="small" variant="ghost" onClick={showEarlier}>
        Show earlier
      </Button>
    )
  }

  chat.onShow((row) => (row === undefined ? showEnd() : showRow(row)))

  return (
    <div class={styles.frame}>
      <div
        ref={scroller}
        class={styles.scroller}
        role="log"
        aria-label="Conversation"
        tabindex={0}
        data-pinned={isPinned() && to() === undefined}
        onScroll={() => setPinned(scroller.scrollTop > -PINNED_WITHIN_PX)}
      >
        <div class={styles.rows}>
          <Show when={from() > 0}>
            <ShowEarlier />
          </Show>
          <For each={shown()}>
            {(row) => (
              <div class={styles.row} data-kind={row.kind} data-found={row === found()}>
                {rowView(row)}
              </div>
            )}
          </For>
          <Show
            when={to() === undefined}
            fallback={
              <Button size="small" variant="ghost" onClick={showLater}>
                Show later
              </Button>
            }
          >
            <Show when={chat.conversation.turn()}>{(turn) => <Live turn={turn()} />}</Show>
          </Show>
          <Show when={count() === 0 && !chat.conversation.turn()}>
            <Welcome />
          </Show>
        </div>
      </div>
      <Show when={!isPinned() || to() !== undefined}>
        <Button class={styles.latest} size="small" icon={ArrowDown} onClick={showEnd}>
          {chat.conversation.turn()?.prompts().length ? 'Waiting for you' : 'Latest'}
        </Button>
      </Show>
    </div>
  )
}

function rowView(row: Row) {
  switch (row.kind) {
    case 'message':
      return <Message message={row.entry} />
    case 'reply':
      return <Reply reply={row.entry} message={row.message} />
    case 'call':
      return <CallCard row={row} />
    case 'end':
      return <Receipt row={row} />
    case 'marker':
      return <Marker entry={row.entry} />
  }
}

function Welcome() {
  const { mode } = useApp()
  return (
    <Empty icon={MODE_ICONS[mode.choice()]} title="What shall we work on?">
      Ask a question, request a plan or describe a change. The mode above decides what the agent can touch.
    </Empty>
  )
}
