import ArrowDown from 'lucide-solid/icons/arrow-down'
import {
  batch,
  createComputed,
  createEffect,
  createMemo,
  createSignal,
  For,
  on,
  onCleanup,
  onMount,
  Show,
} from 'solid-js'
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

/**
 * Shows a window of the rows, so that a long chat costs what a short one does. The scroller is laid out
 * from the bottom up: the browser keeps it at the end until the user scrolls, with no measuring.
 */
export function Log() {
  const chat = useChat()
  const count = createMemo(() => chat.rows().length)
  const lastPage = () => Math.max(0, count() - PAGE)
  const [from, setFrom] = createSignal(lastPage())
  // Set while the window is away from the end.
  const [to, setTo] = createSignal<number>()
  const [isPinned, setPinned] = createSignal(true)
  const [found, setFound] = createSignal<Row>()
  const shown = createMemo(() => chat.rows().slice(from(), to()))
  let scroller!: HTMLDivElement

  function showRows(start: number, end?: number) {
    batch(() => {
      setFrom(start)
      setTo(end !== undefined && end < count() ? end : undefined)
    })
  }

  function showEnd() {
    if (to() !== undefined || count() - from() > MAX_ROWS) showRows(lastPage())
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
    queueMicrotask(() => scroller.querySelector('[data-found=true]')?.scrollIntoView({ block: 'start' }))
  }

  const showEarlier = () => setFrom(Math.max(0, from() - PAGE))

  function showLater() {
    const { scrollHeight, scrollTop } = scroller
    showRows(from(), to()! + PAGE)
    // The position counts from the bottom, which has just moved.
    scroller.scrollTop = scrollTop - (scroller.scrollHeight - scrollHeight)
  }

  /** Loads earlier rows for as long as the button that does so is near the screen. */
  function loadWhenNear(button: HTMLElement) {
    onMount(() => {
      const near = new IntersectionObserver((seen) => seen.at(-1)!.isIntersecting && showEarlier(), {
        root: scroller,
        rootMargin: '200px',
      })
      onCleanup(() => near.disconnect())
      // Observing anew makes it report again, though the button has not left the screen.
      createEffect(
        on(from, () => {
          near.unobserve(button)
          near.observe(button)
        }),
      )
    })
  }

  createComputed(
    on(count, (rows, before = rows) => {
      if (rows < before || rows > before + MAX_ROWS) showRows(lastPage())
      else if (isPinned() && to() === undefined) setFrom(Math.max(from(), rows - MAX_ROWS))
    }),
  )
  createEffect(
    on(chat.showRequest, (request) => (request?.row === undefined ? showEnd() : showRow(request.row)), {
      defer: true,
    }),
  )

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
            <Button ref={loadWhenNear} size="small" variant="ghost" onClick={showEarlier}>
              Show earlier
            </Button>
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
