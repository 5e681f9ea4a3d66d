import ChevronDown from '@lucide/solid/icons/chevron-down'
import ChevronUp from '@lucide/solid/icons/chevron-up'
import { createMemo, createSignal, flush, onSettled, Show } from 'solid-js'
import { searchRows } from '../../../chat/view'
import { IconButton } from '../../kit/Button'
import { useChat } from '../chat-context'
import styles from './Header.module.css'

/** Searches the whole log, since the browser's own search sees only the rows on screen. */
export function ChatSearch(props: { onClose(): void }) {
  const chat = useChat()
  const [query, setQuery] = createSignal('')
  const [position, setPosition] = createSignal(0)
  const hits = createMemo(() => searchRows(chat.rows(), query()))
  let input!: HTMLInputElement
  onSettled(() => input.focus())

  function goTo(next: number) {
    if (hits().length === 0) return
    const wrapped = (next + hits().length) % hits().length
    setPosition(wrapped)
    chat.show(hits()[wrapped]!.row)
  }

  return (
    <div class={styles.search} role="search" onKeyDown={(event) => event.key === 'Escape' && props.onClose()}>
      <input
        ref={input}
        type="search"
        aria-label="Text to find"
        placeholder="Find in this chat"
        onInput={(event) => {
          flush(() => setQuery(event.currentTarget.value))
          goTo(0)
        }}
        onKeyDown={(event) => event.key === 'Enter' && goTo(position() + (event.shiftKey ? -1 : 1))}
      />
      <small role="status">
        {query().trim() && (hits().length > 0 ? `${position() + 1} of ${hits().length}` : 'No match')}
      </small>
      <IconButton icon={ChevronUp} label="Older match" onClick={() => goTo(position() + 1)} />
      <IconButton icon={ChevronDown} label="Newer match" onClick={() => goTo(position() - 1)} />
      <Show when={hits()[position()]}>
        {(hit) => (
          <small class={[styles.excerpt, 'truncate']}>
            {hit().before}
            <mark>{hit().match}</mark>
            {hit().after}
          </small>
        )}
      </Show>
    </div>
  )
}
